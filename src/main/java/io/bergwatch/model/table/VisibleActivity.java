package io.bergwatch.model.table;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** Picks the clocks that count for a table: those of what its Iceberg readers see. */
public final class VisibleActivity {
  /** Empty when neither side of the table could be read. */
  public static Optional<Activity> of(TableFacts facts, ReadScope scope) {
    DeltaFacts delta = facts.delta();
    if (facts.iceberg() == null) {
      return Optional.ofNullable(facts.deltaLog()).map(DeltaFacts.Log::activity);
    }
    Activity iceberg = facts.iceberg().activity();
    return Optional.of(
        delta != null && followsDelta(facts, scope) ? converted(delta, iceberg) : iceberg);
  }

  /** Whether the table's rows come from Delta, so that its Iceberg commits only repeat Delta's. */
  public static boolean followsDelta(TableFacts facts, ReadScope scope) {
    return facts.delta() != null
        && (facts.iceberg() == null || (scope.watchesDelta() && !hasLeftDelta(facts)));
  }

  /** Whether rows were written as Iceberg after the last conversion. */
  public static boolean hasLeftDelta(TableFacts facts) {
    Instant lastConversion = facts.delta() == null ? null : facts.delta().lastConversion();
    Instant lastData =
        facts.iceberg() == null ? null : facts.iceberg().activity().lastData().time();
    return lastConversion != null && lastData != null && lastData.isAfter(lastConversion);
  }

  private static Activity converted(DeltaFacts delta, Activity iceberg) {
    if (delta.log() != null) {
      return requireNonNullElse(delta.log().convertedActivity(), iceberg);
    }
    DeltaFacts lastRead = delta.lastRead();
    if (lastRead != null && Objects.equals(lastRead.convertedVersion(), delta.convertedVersion())) {
      return converted(lastRead, iceberg);
    }
    // Without the log, a conversion can look like new data. That is so for converters that rewrite
    // the whole table each time, which keep no timestamp. And an outage of a log that was read
    // before must never make a table fresher.
    return lastRead != null || delta.convertedAt() == null ? iceberg.asUpperBounds() : iceberg;
  }
}
