package io.bergwatch.model.policy;

import static java.time.DayOfWeek.FRIDAY;
import static java.time.DayOfWeek.SATURDAY;
import static java.time.DayOfWeek.SUNDAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {

  static Stream<Arguments> expressions() {
    return Stream.of(
        firing("30 1,2 * * *", t -> t.getMinute() == 30 && (t.getHour() == 1 || t.getHour() == 2)),
        firing("30 */6 * * *", t -> t.getMinute() == 30 && t.getHour() % 6 == 0),
        firing("0 0 * * 0", t -> midnight(t) && t.getDayOfWeek() == SUNDAY),
        firing("0 0 * * 7", t -> midnight(t) && t.getDayOfWeek() == SUNDAY),
        firing("0 0 ? * sat,Sun", t -> midnight(t) && t.getDayOfWeek().compareTo(SATURDAY) >= 0),
        firing("0 0 * * FRI-SUN", t -> midnight(t) && t.getDayOfWeek().compareTo(FRIDAY) >= 0),
        firing("0 0 * * FRI-MON", t -> midnight(t) && (t.getDayOfWeek().getValue() + 2) % 7 <= 3),
        firing(
            "0 0 * * 1#1,1#3",
            t ->
                midnight(t)
                    && t.getDayOfWeek().getValue() == 1
                    && (t.getDayOfMonth() - 1) / 7 % 2 == 0
                    && t.getDayOfMonth() < 29),
        firing(
            "0 0 * * 0L",
            t ->
                midnight(t)
                    && t.getDayOfWeek() == SUNDAY
                    && t.plusDays(7).getMonth() != t.getMonth()),
        firing("0 0 L-2 * *", t -> midnight(t) && t.plusDays(3).getDayOfMonth() == 1),
        firing(
            "0 0 1W * *",
            t ->
                midnight(t)
                    && t.getDayOfWeek().compareTo(FRIDAY) <= 0
                    && t.getDayOfMonth() <= (t.getDayOfWeek().getValue() == 1 ? 3 : 1)),
        firing("0 0 * * MON-SUN", ScheduleTest::midnight),
        firing("0 0 * * 1-7", ScheduleTest::midnight),
        firing("0 0 * * 0-6", ScheduleTest::midnight),
        firing("0 0 * * SUN-THU", t -> midnight(t) && t.getDayOfWeek().getValue() % 7 <= 4),
        firing("0 0 * * */2", t -> midnight(t) && t.getDayOfWeek().getValue() % 7 % 2 == 0),
        firing("0 0 */10 * *", t -> midnight(t) && t.getDayOfMonth() % 10 == 1),
        firing(
            "0 0 1 */3 *",
            t -> midnight(t) && t.getDayOfMonth() == 1 && t.getMonthValue() % 3 == 1),
        firing(
            "0 0 1 JAN,jul *",
            t -> midnight(t) && t.getDayOfMonth() == 1 && t.getMonthValue() % 6 == 1),
        firing("0 0 28-31 * *", t -> midnight(t) && t.getDayOfMonth() >= 28),
        firing(
            "0 0 13 * FRI",
            t -> midnight(t) && (t.getDayOfMonth() == 13 || t.getDayOfWeek() == FRIDAY)),
        firing("0 0 L * *", t -> midnight(t) && t.plusDays(1).getDayOfMonth() == 1),
        firing(
            "0 0 15,L * *",
            t -> midnight(t) && (t.getDayOfMonth() == 15 || t.plusDays(1).getDayOfMonth() == 1)),
        firing(
            "0 0 * * SUN#2",
            t -> midnight(t) && t.getDayOfWeek() == SUNDAY && (t.getDayOfMonth() + 6) / 7 == 2),
        firing(
            "0 0 * * FRI#5",
            t -> midnight(t) && t.getDayOfWeek() == FRIDAY && t.getDayOfMonth() > 28));
  }

  private static Arguments firing(String cron, Predicate<LocalDateTime> fires) {
    return Arguments.of(cron, fires);
  }

  private static boolean midnight(LocalDateTime time) {
    return time.toLocalTime().equals(LocalTime.MIDNIGHT);
  }

  /** Santiago's clocks jump at midnight, and Lord Howe's by half an hour. */
  @ParameterizedTest(name = "{0}")
  @MethodSource("expressions")
  void firesAtTheTimesThatWalkingAYearFinds(String cron, Predicate<LocalDateTime> fires) {
    LocalDateTime start = LocalDateTime.of(2026, 1, 1, 0, 0);
    for (String name : List.of("Europe/London", "America/Santiago", "Australia/Lord_Howe")) {
      ZoneId zone = ZoneId.of(name);
      List<Instant> expected =
          Stream.iterate(start, time -> time.getYear() == 2026, time -> time.plusMinutes(30))
              .filter(fires)
              .map(time -> time.atZone(zone).toInstant())
              .distinct()
              .toList();
      Schedule schedule = new Schedule(Schedule.normalize(cron), zone, List.of());

      assertThat(
              Stream.iterate(
                      start.atZone(zone).toInstant().minusMillis(1),
                      time -> schedule.nextAfter(time).orElseThrow())
                  .skip(1)
                  .limit(expected.size())
                  .toList())
          .as(name)
          .isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "daily",
        "0 7 * *",
        "0 0 7 * * ?",
        "0 24 * * *",
        "60 * * * *",
        "0 7 * * 8",
        "*/0 * * * *",
        "0 7 * * MOO",
        "0 22-2 * * *"
      })
  void refusesWhatIsNoExpression(String cron) {
    assertThatThrownBy(() -> Schedule.normalize(cron))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("write minute, hour, day of month, month and day of week");
  }

  @Test
  void refusesADayThatNeverComes() {
    assertThatThrownBy(() -> Schedule.normalize("0 7 30 2 *")).hasMessageContaining("never fires");
  }
}
