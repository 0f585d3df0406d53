package io.bergwatch.signal.eventtime;

import io.bergwatch.signal.freshness.rhythm.Rhythm;
import io.bergwatch.support.Lists;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What {@code max-age: auto} learns: how old a table's newest event usually is when newer ones
 * arrive.
 *
 * @param newest the newest event time in the loads so far; null before the first
 * @param days oldest first
 */
record UsualDelay(@Nullable Instant newest, List<Day> days) {
  /**
   * The loads of one day that brought newer events.
   *
   * @param age the greatest age that the newest event had reached before one of them
   * @param delay the greatest age of the newest event in one of them, when it arrived
   */
  record Day(long epochDay, int loads, Duration age, Duration delay) {}

  static final UsualDelay NONE = new UsualDelay(null, List.of());

  private static final int MIN_LOADS = 5;
  private static final int MAX_DAYS = 28;
  private static final Duration MIN_MARGIN = Duration.ofMinutes(5);

  /** After a load with events up to that time. One that brings no newer event teaches nothing. */
  UsualDelay after(Instant loadedAt, Instant newestInLoad) {
    if (newest == null) {
      return new UsualDelay(newestInLoad, days);
    }
    if (!newestInLoad.isAfter(newest)) {
      return this;
    }
    long epochDay = LocalDate.ofInstant(loadedAt, ZoneOffset.UTC).toEpochDay();
    Day day =
        new Day(
            epochDay,
            1,
            Duration.between(newest, loadedAt),
            Duration.between(newestInLoad, loadedAt));
    List<Day> earlier = days;
    if (!days.isEmpty() && days.get(days.size() - 1).epochDay() >= epochDay) {
      Day same = days.get(days.size() - 1);
      day =
          new Day(
              same.epochDay(),
              same.loads() + 1,
              longer(same.age(), day.age()),
              longer(same.delay(), day.delay()));
      earlier = days.subList(0, days.size() - 1);
    }
    return new UsualDelay(newestInLoad, Lists.append(earlier, day, MAX_DAYS));
  }

  boolean isLearned() {
    return days.stream().mapToInt(Day::loads).sum() >= MIN_LOADS;
  }

  /** Half as much again as the usual age. */
  Duration limit() {
    Duration age = median(Day::age);
    return age.plus(longer(age.dividedBy(2), MIN_MARGIN));
  }

  /**
   * When events up to that time are late. The table's rhythm extends that over its usual pauses,
   * such as weekends.
   */
  Instant deadline(Instant newestEvent, Rhythm rhythm) {
    Instant byAge = newestEvent.plus(limit());
    return rhythm
        .lateAfter(newestEvent.plus(median(Day::delay)))
        .filter(byAge::isBefore)
        .orElse(byAge);
  }

  /** The lower median, so that one bad day changes nothing. */
  private Duration median(Function<Day, Duration> value) {
    return days.stream().map(value).sorted().toList().get((days.size() - 1) / 2);
  }

  private static Duration longer(Duration one, Duration other) {
    return Collections.max(List.of(one, other));
  }
}
