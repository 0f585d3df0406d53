package io.bergwatch.signal.freshness.rhythm;

import static io.bergwatch.signal.freshness.rhythm.Periods.DAY;
import static io.bergwatch.signal.freshness.rhythm.Periods.HOUR;
import static io.bergwatch.signal.freshness.rhythm.Periods.MINUTE;
import static io.bergwatch.signal.freshness.rhythm.Periods.MONTH;
import static io.bergwatch.signal.freshness.rhythm.Periods.WEEK;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import io.bergwatch.support.text.Text;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Describes a learned rhythm in one sentence. */
final class RhythmFormatter {
  private static final Map<Long, String> NAMED_PERIODS =
      Map.of(
          MINUTE, "every minute",
          HOUR, "every hour",
          DAY, "once a day",
          WEEK, "once a week",
          MONTH, "once a month");
  private static final int MAX_PAUSES_LISTED = 3;
  private static final long HALF_HOUR = 30 * MINUTE;

  static String describe(LearnedRhythm rhythm) {
    long period = rhythm.period();
    boolean irregular = period >= 5 * MINUTE && rhythm.slack() > 3 * period;
    return (irregular ? "irregularly, about " : "about ")
        + NAMED_PERIODS.getOrDefault(period, "every " + span(roundUp(period)))
        + describeWeek(rhythm.week(), period)
        + "; late after "
        + span(period + rhythm.slack())
        + (rhythm.provisional() ? " (provisional until two weeks were seen)" : "");
  }

  static String span(long seconds) {
    return Text.span(Duration.ofSeconds(seconds));
  }

  /** Rounds to a step that {@link #span} prints exactly, so the text matches the deadline. */
  static long roundUp(long seconds) {
    long step = seconds > DAY ? HOUR : seconds > HOUR ? 5 * MINUTE : seconds > MINUTE ? MINUTE : 1;
    return (seconds + step - 1) / step * step;
  }

  private static String describeWeek(WeeklyPauses week, long period) {
    List<Pause> pauses = week.pauses();
    if (pauses.isEmpty()) {
      return "";
    }
    String zone = week.zone().normalized().equals(ZoneOffset.UTC) ? "UTC" : week.zone().getId();
    if (period == DAY) {
      return ", " + days(loadDays(pauses)) + " " + zone;
    }
    return ", " + workingHours(pauses).orElseGet(() -> describePauses(pauses)) + " " + zone;
  }

  private static Set<DayOfWeek> loadDays(List<Pause> pauses) {
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    for (int i = 0; i < pauses.size(); i++) {
      for (long load = pauses.get(i).end(); load < nextStart(pauses, i); load += DAY) {
        days.add(day(load));
      }
    }
    return days;
  }

  /** {@code Monday to Friday 08:00 to 18:00}, if the active hours are about the same each day. */
  private static Optional<String> workingHours(List<Pause> pauses) {
    long reference = pauses.get(0).end();
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    pauses.forEach(pause -> days.add(day(pause.end())));
    DurationSample starts =
        DurationSample.of(
            pauses.stream()
                .mapToLong(
                    pause -> Math.floorMod(pause.end() - reference + DAY / 2, DAY) - DAY / 2));
    DurationSample lengths =
        DurationSample.of(
            IntStream.range(0, pauses.size())
                .mapToLong(i -> nextStart(pauses, i) - pauses.get(i).end()));
    if (days.size() < pauses.size()
        || lengths.largest(1) >= DAY
        || Math.max(starts.range(), lengths.range()) > 2 * HOUR) {
      return Optional.empty();
    }
    long start = reference + starts.median();
    return Optional.of(
        "%s %s to %s"
            .formatted(
                days(days),
                time(floorToHalfHour(start)),
                time(ceilToHalfHour(start + lengths.median()))));
  }

  private static String describePauses(List<Pause> pauses) {
    String longest =
        pauses.stream()
            .sorted(comparingLong(Pause::length).reversed())
            .limit(MAX_PAUSES_LISTED)
            .sorted(comparingLong(Pause::start))
            .map(pause -> dayAndTime(pause.start()) + " to " + dayAndTime(pause.end()))
            .collect(joining(" and "));
    int more = pauses.size() - MAX_PAUSES_LISTED;
    return "except " + (more > 0 ? Text.count(more, "shorter pause") + " and " : "") + longest;
  }

  private static long nextStart(List<Pause> pauses, int index) {
    return index + 1 < pauses.size() ? pauses.get(index + 1).start() : pauses.get(0).start() + WEEK;
  }

  private static String days(Set<DayOfWeek> days) {
    if (days.size() == DayOfWeek.values().length) {
      return "every day";
    }
    List<DayOfWeek> firsts = days.stream().filter(day -> !days.contains(day.minus(1))).toList();
    return firsts.size() == 1 && days.size() > 2
        ? name(firsts.get(0)) + " to " + name(firsts.get(0).plus(days.size() - 1L))
        : days.stream().map(RhythmFormatter::name).collect(joining(", "));
  }

  private static String dayAndTime(long secondOfWeek) {
    return name(day(secondOfWeek)) + " " + time(secondOfWeek);
  }

  private static DayOfWeek day(long secondOfWeek) {
    return DayOfWeek.MONDAY.plus(secondOfWeek / DAY);
  }

  private static String name(DayOfWeek day) {
    return day.getDisplayName(TextStyle.FULL, Locale.ENGLISH);
  }

  private static LocalTime time(long secondOfWeek) {
    return LocalTime.ofSecondOfDay(Math.floorMod(secondOfWeek, DAY));
  }

  private static long floorToHalfHour(long seconds) {
    return seconds - Math.floorMod(seconds, HALF_HOUR);
  }

  private static long ceilToHalfHour(long seconds) {
    return floorToHalfHour(seconds + HALF_HOUR - 1);
  }
}
