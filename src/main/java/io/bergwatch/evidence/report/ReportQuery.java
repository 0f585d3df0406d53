package io.bergwatch.evidence.report;

import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.text.Text;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a report covers.
 *
 * @param to the first moment that it leaves out
 * @param zone where days begin
 * @param team null for all
 * @param monthly whether the trend is by month, and not by day
 */
public record ReportQuery(
    Instant from, Instant to, ZoneId zone, By by, @Nullable String team, boolean monthly) {
  /** What the rows are. */
  @SchemaName("Report.By")
  public enum By {
    TEAM,
    TABLE
  }

  public static final List<String> PARAMETERS =
      List.of("from", "to", "month", "by", "team", "zone", "trend");

  private static final int DEFAULT_DAYS = 30;
  private static final int MAX_DAYS = 3_660;

  /**
   * From the parameters as they were typed. Throws {@link IllegalArgumentException} with the cause
   * and the remedy.
   */
  public static ReportQuery parse(Map<String, String> typed, Instant now) {
    ZoneId zone =
        read(typed, "zone", "a time zone: write it as Europe/London", ZoneId::of)
            .orElse(ZoneId.of("UTC"));
    LocalDate today = LocalDate.ofInstant(now, zone);
    Optional<YearMonth> month =
        read(
            typed,
            "month",
            "a month: write it as 2026-03, or last",
            text ->
                text.equalsIgnoreCase("last")
                    ? YearMonth.from(today).minusMonths(1)
                    : YearMonth.parse(text));
    if (month.isPresent() && (typed.containsKey("from") || typed.containsKey("to"))) {
      throw new IllegalArgumentException("Give either a month, or from and to.");
    }
    Instant to =
        time(typed, "to", zone, 1)
            .orElse(
                month
                    .map(YearMonth::atEndOfMonth)
                    .orElse(today)
                    .plusDays(1)
                    .atStartOfDay(zone)
                    .toInstant());
    Instant from =
        time(typed, "from", zone, 0)
            .orElse(
                month
                    .map(each -> each.atDay(1).atStartOfDay(zone))
                    .orElse(to.atZone(zone).minusDays(DEFAULT_DAYS))
                    .toInstant());
    if (!from.isBefore(to)) {
      throw new IllegalArgumentException("The span ends before it begins. Swap from and to.");
    }
    if (Duration.between(from, to).toDays() > MAX_DAYS) {
      throw new IllegalArgumentException("The span is longer than ten years. Shorten it.");
    }
    return new ReportQuery(
        from,
        to,
        zone,
        read(typed, "by", "team or table", text -> By.valueOf(text.toUpperCase(Locale.ROOT)))
            .orElse(By.TEAM),
        typed.get("team"),
        read(
                typed,
                "trend",
                "day or month",
                text ->
                    Optional.ofNullable(
                            Map.of("day", false, "month", true).get(text.toLowerCase(Locale.ROOT)))
                        .orElseThrow(IllegalArgumentException::new))
            .orElse(false));
  }

  /** A date stands for its first moment, {@code daysLater}. */
  public static Optional<Instant> time(
      Map<String, String> typed, String name, ZoneId zone, int daysLater) {
    return read(
        typed,
        name,
        "a date or a time: write it as 2026-03-01 or 2026-03-01T06:00:00Z",
        text -> {
          if (!text.matches("(19[7-9]|[2-9]\\d\\d)\\d-.*")) {
            throw new IllegalArgumentException();
          }
          return text.length() > 10
              ? OffsetDateTime.parse(text).toInstant()
              : LocalDate.parse(text).plusDays(daysLater).atStartOfDay(zone).toInstant();
        });
  }

  private static <T> Optional<T> read(
      Map<String, String> typed, String name, String expected, Function<String, T> parse) {
    try {
      return Optional.ofNullable(typed.get(name)).map(String::strip).map(parse);
    } catch (DateTimeException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s: '%s' is not %s."
              .formatted(name, Text.clip(typed.getOrDefault(name, ""), 60), expected),
          e);
    }
  }

  boolean covers(Instant time) {
    return !time.isBefore(from) && time.isBefore(to);
  }
}
