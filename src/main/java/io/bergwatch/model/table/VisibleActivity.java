package io.bergwatch.model.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Objects;
import java.util.Optional;

/** Picks the clocks that count for a table: those of what its Iceberg readers see. */
public final class VisibleActivity {
  /** Empty when neither side of the table could be read. */
  public static Optional<Activity> of(TableFacts facts, ReadScope scope) {
    DeltaFacts.Log log = facts.deltaLog();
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
    // Without the log, a conversion can look like new data. That is so for converters that rewrite
    // the whole table each time, which keep no timestamp. And an outage of a log that was read
    // before must never make a table fresher.
    boolean unverified =
        unread != null
            && scope.watchesDelta()
            && (lastRead != null || unread.convertedAt() == null);
    Activity bounded =
        iceberg
            .withLastData(atMost(iceberg.lastData()))
            .withLastCommit(atMost(iceberg.lastCommit()));
    return Optional.of(unverified ? bounded : iceberg);
  }

  private static LastChange atMost(LastChange change) {
    return change.bound() == LastChange.Bound.EXACT
        ? new LastChange(LastChange.Bound.AT_MOST, change.at())
        : change;
  }
}
