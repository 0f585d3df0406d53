package io.bergwatch.evidence.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.bergwatch.support.text.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A report's figures as the terminal and the page show them. */
public final class ReportWords {
  private static final String NOTHING = "-";

  private ReportWords() {}

  /** Rounded down, so that a table that was ever stale does not read as 100%. */
  public static String share(@Nullable Double share) {
    return share == null
        ? NOTHING
        : BigDecimal.valueOf(share)
                .movePointRight(2)
                .setScale(9, RoundingMode.HALF_EVEN)
                .setScale(2, RoundingMode.FLOOR)
                .stripTrailingZeros()
                .toPlainString()
            + "%";
  }

  /** Below zero once it is overspent. */
  public static String budget(Figures row) {
    Double left = row.budgetLeft();
    return left == null
        ? NOTHING
        : String.format(Locale.ROOT, "%,d%%", (long) Math.floor(100 * left));
  }

  public static String span(@Nullable Number seconds) {
    return seconds == null || seconds.doubleValue() == 0
        ? NOTHING
        : Text.span(Duration.ofSeconds((long) Math.ceil(seconds.doubleValue())));
  }

  /** {@code 3 stale, 1 schema_drift}. */
  public static String incidents(Figures row) {
    return row.incidents().isEmpty()
        ? NOTHING
        : row.incidents().entrySet().stream()
            .map(each -> each.getValue() + " " + each.getKey())
            .collect(joining(", "));
  }

  /** {@code 2 h in maintenance, 5 min unobserved}. */
  public static String notJudged(Figures row) {
    Figures.Seconds time = row.seconds();
    String parts =
        Stream.of(
                Map.entry("in maintenance", time.maintenance()),
                Map.entry("unreadable", time.unreadable()),
                Map.entry("unobserved", time.unobserved()),
                Map.entry("unknown", time.unknown()))
            .filter(part -> part.getValue() > 0)
            .map(part -> span(part.getValue()) + " " + part.getKey())
            .collect(joining(", "));
    return parts.isEmpty() ? NOTHING : parts;
  }

  public static String name(Figures row) {
    return requireNonNullElse(row.name(), "(no team)");
  }
}
