package io.bergwatch.signal.uniform;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.Key;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table's conversion lag as of one read.
 *
 * @param versions null when it is unknown, or when the table was never meant to be converted
 * @param affectedSince since when Iceberg readers have seen other rows, or another schema
 */
public record UniformLag(
    UniformState state,
    @Nullable Long deltaVersion,
    @Nullable Long convertedVersion,
    @Nullable Long versions,
    @Nullable LastChange oldestUnconverted,
    @Nullable Instant affectedSince) {

  /** A table that has nothing to do with Delta has none. */
  public static final Key<UniformLag> KEY = new Key<>("uniform", UniformLag.class);

  public static UniformLag measure(
      DeltaFacts delta, @Nullable UniformLag previous, Instant seenAt) {
    DeltaFacts.Log log = delta.log();
    Long converted = delta.convertedVersion();
    if (log == null) {
      return new UniformLag(UniformState.UNKNOWN, null, converted, null, null, null);
    }
    if (!log.uniformEnabled() && converted == null) {
      return new UniformLag(UniformState.OFF, log.head(), null, null, null, null);
    }
    long versions = Math.max(0, log.head() - requireNonNullElse(converted, -1L));
    UniformState state = state(log.uniformEnabled(), converted, versions);
    Instant affected = versions == 0 ? null : log.firstAffecting();
    if (affected != null) {
      // Neither a fast clock nor the clean-up of old commits may move the start of a stall forward.
      boolean sameStall = previous != null && Objects.equals(previous.convertedVersion, converted);
      Instant latest =
          sameStall ? requireNonNullElse(requireNonNull(previous).affectedSince, seenAt) : seenAt;
      affected = affected.isBefore(latest) ? affected : latest;
    }
    return new UniformLag(
        state,
        log.head(),
        converted,
        versions,
        versions == 0 ? null : log.oldestUnconverted(),
        affected);
  }

  private static UniformState state(boolean enabled, @Nullable Long converted, long versions) {
    if (!enabled) {
      return UniformState.OFF;
    }
    if (converted == null) {
      return UniformState.NEVER_CONVERTED;
    }
    return versions == 0 ? UniformState.IN_SYNC : UniformState.BEHIND;
  }

  /** Zero in sync; a lower bound when the oldest unconverted commit was cleaned up. */
  public Optional<Duration> age(Instant now) {
    if (oldestUnconverted == null) {
      return versions != null && versions == 0 ? Optional.of(Duration.ZERO) : Optional.empty();
    }
    Duration age = Duration.between(oldestUnconverted.at(), now);
    return Optional.of(age.isNegative() ? Duration.ZERO : age);
  }

  /** When the time limit runs out. Empty while the lag is harmless, or conversion is off. */
  public Optional<Instant> deadline(UniformRule rule) {
    return Optional.ofNullable(affectedSince)
        .filter(since -> rule.enabled() && state != UniformState.OFF)
        .map(since -> since.plus(rule.maxLag()));
  }

  public boolean exceedsVersions(UniformRule rule) {
    return rule.maxVersions() != null && versions != null && versions > rule.maxVersions();
  }

  /** What the lag means for readers. */
  public String describe() {
    String behind = Text.count(requireNonNullElse(versions, 0L), "version") + " behind Delta";

    return switch (state) {
      case IN_SYNC -> "Iceberg readers see Delta version " + deltaVersion + ", the newest";
      case BEHIND ->
          affectedSince == null
              ? "Iceberg is " + behind + ", but only by maintenance: readers see the same rows"
              : "Iceberg readers are %s (at %s of %s) and miss its changes since %s"
                  .formatted(behind, convertedVersion, deltaVersion, Text.time(affectedSince));
      case NEVER_CONVERTED ->
          "UniForm is on, but none of the Delta versions up to " + deltaVersion + " was converted";
      case OFF -> "UniForm is off";
      case UNKNOWN -> "the Delta log cannot be read";
    };
  }
}
