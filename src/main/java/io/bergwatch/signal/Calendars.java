package io.bergwatch.signal;

import io.bergwatch.model.policy.MaintenanceWindow;
import io.bergwatch.model.policy.Schedule;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.text.Zones;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads zones, dates, schedules and maintenance windows. */
public final class Calendars {
  public static final ZoneId UTC = ZoneId.of("UTC");

  public static ZoneId zone(YamlValue value) {
    return value.as(Zones::parse);
  }

  public static String cron(YamlValue value) {
    return value.as(Schedule::normalize);
  }

  public static List<LocalDate> dates(YamlValue value) {
    return List.copyOf(new TreeSet<>(value.list(item -> item.as(Calendars::date))));
  }

  private static LocalDate date(String text) {
    try {
      return LocalDate.parse(text);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("'" + text + "' is not a date: write it as 2026-12-25", e);
    }
  }

  public static MaintenanceWindow window(YamlValue value) {
    YamlSection window =
        value.section(List.of("from", "until", "cron", "duration", "skip", "zone"));
    ZoneId zone = window.optional("zone").map(Calendars::zone).orElse(UTC);
    for (String once : List.of("from", "until")) {
      Stream.of("cron", "duration", "skip").forEach(other -> window.atMostOneOf(once, other));
    }
    if (window.optional("from").isEmpty() && window.optional("until").isEmpty()) {
      return new MaintenanceWindow.Recurring(
          new Schedule(
              cron(window.required("cron", "\"0 2 * * SUN\"")),
              zone,
              window.optional("skip").map(Calendars::dates).orElse(List.of())),
          window.required("duration", "2h").as(Durations::parsePositive));
    }
    Instant from = window.required("from", "2026-03-07T22:00").as(text -> time(text, zone));
    YamlValue end = window.required("until", "2026-03-08T06:00");
    Instant until = end.as(text -> time(text, zone));
    if (!until.isAfter(from)) {
      throw end.error("until must be later than from: correct one of them");
    }
    return new MaintenanceWindow.Once(from, until);
  }

  private static Instant time(String text, ZoneId zone) {
    try {
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.replaceFirst(" ", "T"), OffsetDateTime::from, LocalDateTime::from);
      return time instanceof LocalDateTime local
          ? local.atZone(zone).toInstant()
          : Instant.from(time);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a date and time: write it as 2026-03-07T22:00", e);
    }
  }
}
