package io.bergwatch.signal.eventtime;

import io.bergwatch.model.Key;
import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.signal.TableGauge;
import io.bergwatch.signal.freshness.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's event time as of one read.
 *
 * @param verdict the worst of the table and its partition values; null if none is judged
 * @param newest null if it is not known, or no row has a time
 * @param unknownBecause the cause and the remedy, if the newest time or the verdict is unknown
 */
public record EventTime(
    @Nullable Verdict verdict,
    @Nullable String column,
    @Nullable NewestTime newest,
    @Nullable Instant watermark,
    int latePartitions,
    @Nullable String unknownBecause) {
  public static final Key<EventTime> KEY = new Key<>("eventTime", EventTime.class);

  static final List<TableGauge<EventTime>> GAUGES =
      List.of(
          TableGauge.verdict(
              "table_late_data",
              "The last verdict of the table's event-time rule: 1 is late.",
              (time, unhealthy, now) ->
                  unhealthy ? Boolean.TRUE : time.verdict == Verdict.FRESH ? Boolean.FALSE : null),
          TableGauge.measure(
              "table_event_time_unknown",
              "1 while the manifests cannot show whether the table's events are late.",
              (time, now) ->
                  time.verdict == Verdict.UNKNOWN
                      || (time.newest == null && time.unknownBecause != null)),
          TableGauge.measure(
              "table_late_partitions",
              "Partition values whose events are late.",
              (time, now) -> time.verdict == null ? null : time.latePartitions),
          TableGauge.measure(
              "event_time_lag_seconds",
              "The age of the newest event that a live row provably has.",
              EventTime::lag),
          TableGauge.measure(
              "watermark_timestamp_seconds",
              "The watermark of the table's Kafka Connect sink.",
              (time, now) -> time.watermark));

  /**
   * An upper bound for the time would look healthy, so it is shown only once it has proved the
   * table late.
   */
  private @Nullable Duration lag(Instant now) {
    if (newest == null) {
      return null;
    }
    Instant time =
        newest.atLeast() == null && verdict == Verdict.STALE ? newest.latest() : newest.atLeast();
    return time == null ? null : Duration.between(time, now);
  }
}
