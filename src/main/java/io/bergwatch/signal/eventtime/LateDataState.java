package io.bergwatch.signal.eventtime;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.Key;
import io.bergwatch.model.manifest.EventTimes;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the signal for late data remembers.
 *
 * @param column what the rest is about. With another column or partition field it starts over.
 * @param retired the partition values whose lateness was accepted, each with its newest time then
 * @param acceptedUpTo the same for the table as a whole
 * @param emptySince since when no row has had a time
 */
@RecordBuilder
record LateDataState(
    String column,
    List<LateDataSignal.LatePartition> retired,
    @Nullable Instant acceptedUpTo,
    @Nullable Instant emptySince,
    UsualDelay delay)
    implements LateDataStateBuilder.With {
  static final Key<LateDataState> KEY = new Key<>("eventTime", LateDataState.class);
  static final LateDataState NONE = new LateDataState("", List.of(), null, null, UsualDelay.NONE);

  /** This state if it is about the rule's column, and otherwise a new one. */
  LateDataState under(EventTimeRule rule) {
    String wanted =
        rule.column() == null
            ? ""
            : rule.column().name() + " " + rule.column().unit() + " " + rule.column().per();
    return column.equals(wanted) ? this : NONE.withColumn(wanted);
  }

  /** A value is watched again once it has newer data. */
  LateDataState after(EventTimes times, Instant committedAt) {
    Map<@Nullable String, Instant> newest = new HashMap<>();
    times
        .partitions()
        .forEach(partition -> newest.put(partition.value(), partition.newest().atMost()));
    Instant empty = times.newest() == null ? requireNonNullElse(emptySince, committedAt) : null;
    Instant ofTable = times.newest() == null ? requireNonNull(empty) : times.newest().atMost();
    return with()
        .retired(
            retired.stream()
                .filter(
                    value ->
                        !newest.getOrDefault(value.value(), Instant.MAX).isAfter(value.atMost()))
                .toList())
        .acceptedUpTo(acceptedUpTo == null || ofTable.isAfter(acceptedUpTo) ? null : acceptedUpTo)
        .emptySince(empty)
        .build();
  }

  /** Under {@code auto}, the delay is learned again from the loads that follow. */
  LateDataState accepting(LateDataSignal.LateData late) {
    List<LateDataSignal.LatePartition> all =
        Stream.concat(retired.stream(), late.partitions().stream()).toList();
    return late.wholeTable()
        ? with()
            .retired(all)
            .acceptedUpTo(late.atMost())
            .delay(new UsualDelay(delay.newest(), List.of()))
            .build()
        : withRetired(all);
  }
}
