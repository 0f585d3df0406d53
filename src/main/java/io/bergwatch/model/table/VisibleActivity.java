package io.bergwatch.model.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.signal.uniform.UniformRule;
import java.util.Objects;
import java.util.Optional;

/** Picks the clocks that count for a table: those of what its Iceberg readers see. */
public final class VisibleActivity {
  private VisibleActivity() {}

  /** Empty when neither side of the table could be read. */
  public static Optional<Activity> of(TableFacts facts, UniformRule rule) {
    DeltaFacts.Log log = facts.delta() == null ? null : facts.delta().log();
    if (facts.iceberg() == null) {
      return Optional.ofNullable(log).map(DeltaFacts.Log::activity);
    }
    if (log != null && log.convertedActivity() != null) {
      return Optional.of(log.convertedActivity());
    }
    Activity iceberg = facts.iceberg().activity();
    DeltaFacts unread = log == null ? facts.delta() : null;
    DeltaFacts lastRead = unread == null ? null : unread.lastRead();
    if (lastRead != null
        && Objects.equals(lastRead.convertedVersion(), requireNonNull(unread).convertedVersion())) {
      return Optional.of(
          requireNonNullElse(requireNonNull(lastRead.log()).convertedActivity(), iceberg));
    }
    // Without the log, a conversion may pass for new data. So it may be with the converters that
    // rewrite the whole table each time, which are those that keep no timestamp; and an outage of a
    // log that was read before must never make a table fresher.
    boolean unverified =
        unread != null && rule.enabled() && (lastRead != null || unread.convertedAt() == null);
    return Optional.of(
        unverified
            ? new Activity(
                atMost(iceberg.lastData()),
                atMost(iceberg.lastCommit()),
                iceberg.maintenanceSince(),
                iceberg.emptySince(),
                iceberg.engine())
            : iceberg);
  }

  private static LastChange atMost(LastChange change) {
    return change.bound() == LastChange.Bound.EXACT
        ? new LastChange(LastChange.Bound.AT_MOST, change.at())
        : change;
  }
}
