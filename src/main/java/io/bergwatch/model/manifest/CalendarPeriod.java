package io.bergwatch.model.manifest;

import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** The periods that must each have data. They are numbered, with 0 at the start of 1970. */
@SchemaName("CalendarPeriod")
public enum CalendarPeriod {
  HOUR("uuuu-MM-dd'T'HH"),
  DAY("uuuu-MM-dd"),
  MONTH("uuuu-MM");

  private static final long HOUR_SECONDS = 3_600;

  private final String pattern;

  CalendarPeriod(String pattern) {
    this.pattern = pattern;
  }

  /** The period that holds that time. An hour that daylight saving repeats is two periods. */
  public long numberOf(long epochMillis, ZoneId zone) {
    Instant time = Instant.ofEpochMilli(epochMillis);
    return switch (this) {
      case HOUR -> Math.floorDiv(time.getEpochSecond() + partOfAnHour(time, zone), HOUR_SECONDS);
      case DAY ->
          Math.floorDiv(
              time.getEpochSecond() + zone.getRules().getOffset(time).getTotalSeconds(),
              24 * HOUR_SECONDS);
      case MONTH ->
          ChronoUnit.MONTHS.between(
              YearMonth.from(LocalDate.EPOCH), YearMonth.from(time.atZone(zone)));
    };
  }

  public ZonedDateTime startOf(long number, ZoneId zone) {
    return switch (this) {
      case HOUR -> {
        Instant inUtc = Instant.ofEpochSecond(number * HOUR_SECONDS);
        yield inUtc.minusSeconds(partOfAnHour(inUtc, zone)).atZone(zone);
      }
      case DAY -> LocalDate.ofEpochDay(number).atStartOfDay(zone);
      case MONTH -> LocalDate.EPOCH.plusMonths(number).atStartOfDay(zone);
    };
  }

  /** {@code 2026-02-27T13}, {@code 2026-02-27} or {@code 2026-02}. */
  public String label(long number, ZoneId zone) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(startOf(number, zone));
  }

  /** In India, an hour begins at half past the hour in UTC. */
  private static long partOfAnHour(Instant time, ZoneId zone) {
    return Math.floorMod(zone.getRules().getOffset(time).getTotalSeconds(), HOUR_SECONDS);
  }
}
