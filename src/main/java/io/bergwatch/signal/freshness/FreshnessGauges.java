package io.bergwatch.signal.freshness;

import io.bergwatch.model.table.LastChange;
import io.bergwatch.signal.TableGauge;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The freshness metrics of each table. */
final class FreshnessGauges {
  static final List<TableGauge<Freshness>> ALL =
      List.of(
          TableGauge.verdict(
              "table_stale",
              "The last verdict of the table's freshness rule: 1 is stale.",
              (freshness, unhealthy, now) -> stale(freshness.verdictAt(now))),
          TableGauge.measure(
              "freshness_lag_seconds", "Time since rows last changed.", FreshnessGauges::lag),
          TableGauge.measure(
              "last_data_change_timestamp_seconds",
              "When rows last changed.",
              (freshness, now) -> exactTime(freshness.data())),
          TableGauge.measure(
              "last_commit_timestamp_seconds",
              "When the last commit other than maintenance was made.",
              (freshness, now) -> exactTime(freshness.commit())),
          TableGauge.measure(
              "freshness_deadline_timestamp_seconds",
              "When the table becomes, or became, stale.",
              (freshness, now) ->
                  freshness.verdict() == Verdict.UNKNOWN ? null : freshness.deadline()));

  private static @Nullable Boolean stale(@Nullable Verdict verdict) {
    return (verdict == null || verdict == Verdict.UNKNOWN) ? null : verdict == Verdict.STALE;
  }

  /** A lower bound would look healthy, so it is shown only once it has proved the table stale. */
  private static @Nullable Duration lag(Freshness freshness, Instant now) {
    boolean lowerBound = freshness.data().claimed().bound() == LastChange.Bound.AT_MOST;
    return (lowerBound && freshness.verdict() != Verdict.STALE) ? null : freshness.data().age(now);
  }

  private static @Nullable Instant exactTime(ClockReading clock) {
    return clock.claimed().bound() == LastChange.Bound.EXACT ? clock.countsFrom() : null;
  }
}
