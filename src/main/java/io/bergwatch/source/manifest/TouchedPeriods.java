package io.bergwatch.source.manifest;

import static java.util.function.Predicate.not;

import io.bergwatch.model.manifest.CalendarPeriod;
import io.bergwatch.model.manifest.EventTimes;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.TimeIndex;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The periods that some files touch: the first, the last, and each one within the lookback. */
final class TouchedPeriods {
  private final int lookback;
  private final NavigableSet<Long> recent = new TreeSet<>();
  private long first = Long.MAX_VALUE;
  private long lastFrom = Long.MAX_VALUE;
  private long lastTo;

  TouchedPeriods(int lookback) {
    this.lookback = lookback;
  }

  void add(long from, long to) {
    if (from == lastFrom && to == lastTo) {
      return;
    }
    lastFrom = from;
    lastTo = to;
    first = Math.min(first, from);
    long start = startOfLookback(to);
    for (long period = Math.max(from, start); period <= to; period++) {
      recent.add(period);
    }
    recent.headSet(start).clear();
  }

  void add(TimeIndex.Periods stored) {
    first = Math.min(first, stored.first());
    long start = startOfLookback(stored.last());
    for (long period = Math.max(stored.first(), start); period <= stored.last(); period++) {
      if (!stored.gaps().testBit((int) (stored.last() - period))) {
        recent.add(period);
      }
    }
    recent.headSet(start).clear();
  }

  private long startOfLookback(long last) {
    return (recent.isEmpty() ? last : Math.max(last, recent.last())) - lookback;
  }

  TimeIndex.@Nullable Periods toStored() {
    if (recent.isEmpty()) {
      return null;
    }
    BigInteger gaps = BigInteger.ZERO;
    for (long period : untouched()) {
      gaps = gaps.setBit((int) (recent.last() - period));
    }
    return new TimeIndex.Periods(first, recent.last(), gaps);
  }

  /** Null if the rule looks for no gaps, or no file has a usable range. */
  static EventTimes.@Nullable Coverage coverage(
      Collection<TimeIndex.Manifest> manifests,
      ManifestQuery.TimeColumn rule,
      SentinelLimits limits) {
    TouchedPeriods touched = new TouchedPeriods(rule.lookback());
    manifests.stream()
        .flatMap(manifest -> Stream.ofNullable(manifest.periods()))
        .forEach(touched::add);
    CalendarPeriod length = rule.period();
    if (length == null || touched.recent.isEmpty()) {
      return null;
    }
    // A file without usable bounds may hold rows of any period up to its limit.
    long unproven =
        manifests.stream()
            .flatMap(manifest -> Stream.ofNullable(manifest.unboundedUntil()))
            .mapToLong(
                until ->
                    length.numberOf(
                        until == TimeIndex.FileTimes.UNTIL_NOW ? limits.current() : until,
                        rule.zone()))
            .max()
            .orElse(Long.MIN_VALUE);
    List<Long> untouched = touched.untouched();
    long last = touched.recent.last();
    return new EventTimes.Coverage(
        Math.max(touched.first, last - rule.lookback()),
        last,
        untouched.stream().filter(period -> period > unproven).toList(),
        untouched.stream().filter(period -> period <= unproven).toList());
  }

  private List<Long> untouched() {
    return LongStream.range(Math.max(first, recent.last() - lookback), recent.last())
        .boxed()
        .filter(not(recent::contains))
        .toList();
  }
}
