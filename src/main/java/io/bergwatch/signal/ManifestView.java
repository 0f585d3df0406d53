package io.bergwatch.signal;

import io.bergwatch.model.manifest.ManifestFacts;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.table.TableFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/**
 * The last finished read of a table's manifests, which may be a few commits behind the table.
 *
 * @param current whether it is about the snapshot that is current now
 */
public record ManifestView(ManifestFacts facts, boolean current, Deadlines deadlines) {
  public static final Assessment.Unknown STILL_READING =
      new Assessment.Unknown("its manifests are still being read");

  /**
   * Facts about an earlier snapshot stand in for this long, so that a slow read changes no state.
   */
  private static final Duration MAX_DELAY = Duration.ofMinutes(5);

  /** Empty if there is no such read for the table's present rules, or it is too far behind. */
  public static Optional<ManifestView> of(
      TableDetails details, TableFacts table, Deadlines deadlines) {
    ManifestScan scan = details.state(ManifestScan.KEY);
    if (scan == null
        || scan.facts() == null
        || !scan.cursor().query().equals(Signals.scopeOf(details.policy()).manifests())) {
      return Optional.empty();
    }
    ManifestFacts facts = scan.facts();
    boolean current =
        Objects.equals(
            facts.snapshotId(),
            table.iceberg() == null ? null : table.iceberg().currentSnapshotId());
    return current || !deadlines.passed(facts.seenAt().plus(MAX_DELAY))
        ? Optional.of(new ManifestView(facts, current, deadlines))
        : Optional.empty();
  }

  /**
   * Whether the facts were still true after that time, so that they can prove a deadline missed.
   */
  public boolean heldAfter(Instant time) {
    return deadlines.passed(time) && (current || facts.seenAt().isAfter(time));
  }
}
