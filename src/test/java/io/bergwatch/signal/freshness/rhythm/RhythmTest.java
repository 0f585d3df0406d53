package io.bergwatch.signal.freshness.rhythm;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.signal.freshness.Expectation;
import io.bergwatch.support.json.Json;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RhythmTest {
  /** A Monday, weeks away from any change of the clocks. */
  private static final Instant START = Instant.parse("2026-05-04T00:00:00Z");

  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration DAY = Duration.ofDays(1);

  @Test
  void namesEachKindOfRhythm() {
    assertThat(learn(every(Duration.ofSeconds(10), 0, 15)).describe())
        .isEqualTo("about every 10 s; late after 5 min");
    assertThat(learn(every(HOUR, 0, 21)).describe())
        .isEqualTo("about every hour; late after 1 h 30 min");
    assertThat(learn(officeHours(every(HOUR, 0, 21), ZoneOffset.UTC)).describe())
        .isEqualTo(
            "about every hour, Monday to Friday 08:00 to 17:30 UTC; late after 1 h 30 min, not counting the time off");
    assertThat(learn(every(DAY, 0, 21)).describe())
        .isEqualTo("about once a day; late after 1 d 12 h");
    assertThat(learn(weekdays(every(DAY, 0, 21), ZoneOffset.UTC)).describe())
        .isEqualTo(
            "about once a day, Monday to Friday UTC; late after 1 d 12 h, not counting the time off");
    assertThat(learn(weekdays(every(HOUR, 0, 24), ZoneOffset.UTC)).describe())
        .isEqualTo(
            "about every hour, except Friday 23:30 to Monday 00:00 UTC; late after 1 h 30 min, not counting the time off");
    assertThat(learn(every(Duration.ofDays(7), 0, 42)).describe())
        .isEqualTo("about once a week; late after 10 d 12 h");
    assertThat(
            learn(
                    IntStream.range(0, 6)
                        .mapToObj(n -> START.atZone(ZoneOffset.UTC).plusMonths(n).toInstant())
                        .toList())
                .describe())
        .isEqualTo("about once a month; late after 45 d 18 h");
  }

  @Test
  void aJobOnMondaysAndFridaysIsDueOnThoseDays() {
    Rhythm rhythm =
        learn(
            every(DAY, 0, 40).stream()
                .filter(
                    time ->
                        Set.of(DayOfWeek.MONDAY, DayOfWeek.FRIDAY)
                            .contains(time.atZone(ZoneOffset.UTC).getDayOfWeek()))
                .toList());

    assertThat(rhythm.describe())
        .startsWith("about once a day, Monday and Friday UTC; late after 1 d 12 h");
    assertThat(rhythm.lateAfter(at(42, 0))).contains(at(46, 12));
    assertThat(rhythm.lateAfter(at(46, 0))).contains(at(49, 12));
  }

  @Test
  void namesAShortNightlyPauseAndAHalfDay() {
    ToIntFunction<Instant> hour = time -> time.atZone(ZoneOffset.UTC).getHour();
    List<Instant> saturdayMornings =
        every(HOUR, 0, 28).stream()
            .filter(
                time ->
                    time.atZone(ZoneOffset.UTC).getDayOfWeek() == DayOfWeek.SATURDAY
                        && hour.applyAsInt(time) >= 8
                        && hour.applyAsInt(time) < 13)
            .toList();

    assertThat(
            learn(
                    every(Duration.ofMinutes(10), 0, 28).stream()
                        .filter(time -> hour.applyAsInt(time) != 0)
                        .toList())
                .describe())
        .startsWith("about every 10 min, except 23:55 to 01:00 UTC; late after 15 min");
    assertThat(
            learn(
                    join(officeHours(every(HOUR, 0, 28), ZoneOffset.UTC), saturdayMornings).stream()
                        .sorted()
                        .toList())
                .describe())
        .startsWith(
            "about every hour, Monday to Friday 08:00 to 17:30 and Saturday 08:00 to 12:30 UTC;");
  }

  @Test
  void aSchedulerThatSkipsRunsIsLateBeforeTheThird() {
    Random random = new Random(4);
    List<Instant> commits =
        every(HOUR, 0, 28).stream()
            .filter(time -> time.atZone(ZoneOffset.UTC).getHour() != 1 && random.nextInt(30) > 0)
            .toList();

    assertThat(learn(commits).describe()).isEqualTo("about every hour; late after 2 h 45 min");
  }

  @Test
  void doesNotGuess() {
    assertThat(learn(List.of()).describe()).isEqualTo("not enough history: no loads yet");
    assertThat(learn(every(DAY, 0, 3)).describe())
        .isEqualTo("not enough history: 3 loads, and it takes 5");
    assertThat(learn(every(HOUR, 0, 1)).describe())
        .isEqualTo("not enough history: 23 h of loads, and it takes 3 d");
    assertThat(learn(every(DAY, 0, 6)).lateAfter(START)).isEmpty();
  }

  @Test
  void treatsAnUnobservedWeekendAsAPause() {
    Rhythm rhythm = learn(every(HOUR, 0, 4));

    assertThat(rhythm.describe()).endsWith("(provisional until two weeks were seen)");
    assertThat(rhythm.lateAfter(at(4, 10))).contains(at(4, 11).plusSeconds(1_800));
    assertThat(rhythm.lateAfter(at(4, 23))).contains(at(7, 0).plusSeconds(1_800));
  }

  @Test
  void allowsGapsAtNightAndOnWeekendsButNotInWorkingHours() {
    Rhythm rhythm = learn(officeHours(every(HOUR, 0, 21), ZoneOffset.UTC));

    assertThat(rhythm.lateAfter(at(22, 10))).contains(at(22, 11).plusSeconds(1_800));
    assertThat(rhythm.lateAfter(at(22, 17))).contains(at(23, 8).plusSeconds(1_800));
    assertThat(rhythm.lateAfter(at(25, 17))).contains(at(28, 8).plusSeconds(1_800));
  }

  @Test
  void expectsNothingOnAHoliday() {
    Arrivals arrivals = Arrivals.NONE.with(officeHours(every(HOUR, 0, 21), ZoneOffset.UTC));
    Expectation.Auto rule =
        new Expectation.Auto(null, List.of(LocalDate.parse("2026-05-25")), null);

    assertThat(Rhythm.learn(arrivals, rule).lateAfter(at(18, 17)))
        .contains(at(22, 8).plusSeconds(1_800));
  }

  @Test
  void countsABurstOfCommitsAsOneLoad() {
    List<Instant> commits =
        every(DAY, 0, 21).stream()
            .flatMap(load -> IntStream.range(0, 100).mapToObj(n -> load.plusSeconds(15L * n)))
            .toList();

    assertThat(learn(commits).describe()).isEqualTo("about once a day; late after 1 d 12 h");
  }

  @Test
  void learnsNothingFromOutages() {
    List<Instant> commits = new ArrayList<>(every(HOUR, 0, 28));
    for (int[] outage : new int[][] {{3, 9}, {9, 40}, {18, 5}, {22, 12}, {27, 20}}) {
      commits.removeIf(
          time -> time.isAfter(at(outage[0], 1)) && time.isBefore(at(outage[0], 1 + outage[1])));
    }

    assertThat(learn(commits).describe()).isEqualTo("about every hour; late after 1 h 30 min");
  }

  @Test
  void aLongOutageDoesNotExtendTheDeadline() {
    assertThat(learn(join(every(HOUR, 0, 14), every(HOUR, 30, 31))).lateAfter(at(31, 0)))
        .contains(at(31, 1).plusSeconds(1_800));
  }

  @Test
  void aBackfillDoesNotShortenTheDeadline() {
    List<Instant> commits = join(every(DAY, 0, 21), every(Duration.ofMinutes(2), 21, 22));

    assertThat(learn(commits).describe()).isEqualTo("about once a day; late after 1 d 12 h");
  }

  @Test
  void learnsASlowerSchedule() {
    assertThat(learn(join(every(HOUR, 0, 21), every(DAY, 21, 27))).describe())
        .isEqualTo("about once a day; late after 1 d 12 h");
  }

  @Test
  void learnsAFasterSchedule() {
    assertThat(learn(join(every(DAY, 0, 28), every(HOUR, 28, 36))).describe())
        .startsWith("about every hour; late after 1 h 30 min");
    assertThat(learn(join(every(HOUR, 0, 28), every(Duration.ofMinutes(5), 28, 43))).describe())
        .startsWith("about every 5 min; late after 8 min");
  }

  @Test
  void sparseNightsAreNeitherPausesNorAnotherSchedule() {
    Random random = new Random(3);
    List<Instant> commits =
        every(Duration.ofMinutes(5), 0, 50).stream()
            .filter(
                time -> random.nextInt(time.atZone(ZoneOffset.UTC).getHour() < 12 ? 2 : 16) == 0)
            .toList();
    Arrivals arrivals = Arrivals.NONE.with(commits.subList(0, 2_000));
    int late = 0;

    for (int i = 2_000; i + 1 < commits.size(); i++) {
      arrivals = arrivals.with(List.of(commits.get(i)));
      Instant deadline =
          Rhythm.learn(arrivals, Expectation.Auto.DEFAULT).lateAfter(commits.get(i)).orElseThrow();
      late += deadline.isBefore(commits.get(i + 1)) ? 1 : 0;
    }

    assertThat(late).isLessThanOrEqualTo(1);
  }

  @Test
  void learnsNewWorkingHours() {
    List<Instant> commits =
        join(every(HOUR, 0, 28), officeHours(every(HOUR, 28, 44), ZoneOffset.UTC));

    assertThat(learn(commits).describe())
        .isEqualTo(
            "about every hour, Monday to Friday 08:00 to 17:30 UTC; late after 1 h 30 min, not counting the time off");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void raisesNothingWhenTheClocksChange(boolean zoneKnown) {
    ZoneId zone = ZoneId.of("America/New_York");
    Expectation.Auto rule = new Expectation.Auto(zoneKnown ? zone : null, List.of(), null);
    List<Instant> commits = officeHours(every(HOUR, 147, 340), zone);
    Arrivals arrivals = Arrivals.NONE.with(commits.subList(0, 150));

    for (int i = 150; i + 1 < commits.size(); i++) {
      arrivals = arrivals.with(List.of(commits.get(i)));
      assertThat(Rhythm.learn(arrivals, rule).lateAfter(commits.get(i)).orElseThrow())
          .isAfter(commits.get(i + 1));
    }
  }

  @Test
  void staysSmallAndIsTheSameHoweverTheCommitsWereRead() {
    Random random = new Random(1);
    List<Instant> commits =
        Stream.iterate(START, time -> time.plusSeconds(random.nextInt(600))).limit(20_000).toList();

    Arrivals whole = Arrivals.NONE.with(commits);

    assertThat(Arrivals.NONE.with(commits.subList(0, 7_777)).with(commits.subList(7_000, 20_000)))
        .isEqualTo(whole);
    assertThat(Json.write(whole)).hasSizeLessThan(2_000);
  }

  @Test
  void neverSetsADeadlineWithinFiveMinutesWhateverTheHistory() {
    Random random = new Random(2);
    for (int table = 0; table < 500; table++) {
      double scale = Math.exp(14 * random.nextDouble());
      double spread = 4 * random.nextDouble();
      List<Instant> commits =
          Stream.iterate(
                  START,
                  time ->
                      time.plusSeconds(
                          (long) Math.min(1e8, scale * Math.exp(spread * random.nextGaussian()))))
              .limit(1 + random.nextInt(400))
              .toList();
      Instant last = commits.get(commits.size() - 1);

      Rhythm rhythm = learn(commits);

      assertThat(rhythm.describe()).containsAnyOf("late after", "not enough history");
      assertThat(rhythm.lateAfter(last).orElse(Instant.MAX))
          .isAfterOrEqualTo(last.plusSeconds(300));
    }
  }

  private static Rhythm learn(List<Instant> commits) {
    return Rhythm.learn(Arrivals.NONE.with(commits), Expectation.Auto.DEFAULT);
  }

  private static Instant at(int day, int hour) {
    return START.plus(Duration.ofDays(day).plusHours(hour));
  }

  private static List<Instant> every(Duration period, int fromDay, int untilDay) {
    return Stream.iterate(at(fromDay, 0), at(untilDay, 0)::isAfter, time -> time.plus(period))
        .toList();
  }

  private static List<Instant> weekdays(List<Instant> times, ZoneId zone) {
    return times.stream().filter(time -> time.atZone(zone).getDayOfWeek().getValue() <= 5).toList();
  }

  private static List<Instant> officeHours(List<Instant> times, ZoneId zone) {
    return weekdays(times, zone).stream()
        .filter(time -> time.atZone(zone).getHour() >= 8 && time.atZone(zone).getHour() < 18)
        .toList();
  }

  private static List<Instant> join(List<Instant> first, List<Instant> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
