package io.bergwatch.signal.volume;

import io.bergwatch.signal.volume.VolumeSignal.UnusualLoad;
import io.bergwatch.support.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How many rows were added in each period. One in which none were is left out: that is for the
 * freshness rule to report.
 *
 * @param start of the latest period that had a load
 * @param rows added in it; null when some of its commits were not seen or not counted
 * @param idleBefore how many periods before it had none, which a large load may make up for
 * @param earlier the loads of the periods before, oldest first
 * @param unusual the last of those, if it was unusual
 * @param accepted the start of the latest period that an operator accepted
 */
record Loads(
    Instant start,
    @Nullable Long rows,
    long idleBefore,
    List<Long> earlier,
    @Nullable UnusualLoad unusual,
    @Nullable Instant accepted) {
  private static final int DAYS_A_WEEK = 7;

  /** The first period is never whole, and may hold the initial load. */
  static Loads beginning(Instant at, VolumeRule rule) {
    return new Loads(startOf(at, rule), null, 0, List.of(), null, null);
  }

  private static Instant startOf(Instant time, VolumeRule rule) {
    long millis = time.toEpochMilli();
    return Instant.ofEpochMilli(millis - Math.floorMod(millis, rule.period().toMillis()));
  }

  /** With that many rows added at that time, or with an unknown number. */
  Loads plus(@Nullable Long added, Instant at, VolumeRule rule) {
    Instant period = startOf(at, rule);
    if (!period.isAfter(start)) {
      Long sum = rows == null || added == null ? null : Long.valueOf(rows + added);
      return new Loads(start, sum, idleBefore, earlier, unusual, accepted);
    }
    List<Long> closed = Stream.concat(earlier.stream(), Stream.ofNullable(rows)).toList();
    return new Loads(
        period,
        added,
        Duration.between(start, period).dividedBy(rule.period()) - 1,
        Lists.last(closed, 2 * needed(rule)),
        judge(rule).orElse(null),
        accepted);
  }

  /** It takes two weeks of days, or one of hours, to have seen the quiet times of a week. */
  private static int needed(VolumeRule rule) {
    return (int) Math.max(2 * DAYS_A_WEEK, Duration.ofDays(DAYS_A_WEEK).dividedBy(rule.period()));
  }

  Instant end(VolumeRule rule) {
    return start.plus(rule.period());
  }

  /** What is unusual now. A period can be too large at any time, but too small only at its end. */
  Optional<UnusualLoad> unusual(VolumeRule rule, boolean over) {
    Optional<UnusualLoad> latest = judge(rule);
    if (!over) {
      latest = latest.filter(load -> !load.tooSmall()).or(() -> Optional.ofNullable(unusual));
    }
    return latest.filter(load -> accepted == null || load.from().isAfter(accepted));
  }

  Loads accepting(Instant period) {
    return new Loads(start, rows, idleBefore, earlier, unusual, period);
  }

  /** The usual range omits less than a seventh at each end, so one quiet day a week stays in. */
  private Optional<UnusualLoad> judge(VolumeRule rule) {
    if (rule.loadFactor() == null || rows == null || earlier.size() < needed(rule)) {
      return Optional.empty();
    }
    double factor = rule.loadFactor().doubleValue();
    List<Long> sorted = earlier.stream().sorted().toList();
    int rare = sorted.size() / DAYS_A_WEEK - 1;
    long low = sorted.get(rare);
    long high = sorted.get(sorted.size() - 1 - rare);
    boolean usual =
        (double) rows * factor >= low
            && rows <= (double) high * (factor + Math.min((double) idleBefore, factor));
    return usual
        ? Optional.empty()
        : Optional.of(new UnusualLoad(start, end(rule), rows, low, high));
  }
}
