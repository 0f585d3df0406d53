package io.bergwatch.evidence.report;

import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Freshness against the rules that were in force, over a span.
 *
 * @param to the first moment that it leaves out
 * @param recordedThrough later time is not counted; null if nothing has been recorded yet
 * @param rows the teams or the tables, the least fresh first
 * @param worstTables the ten that were stale longest
 * @param trend each day or month
 * @param gaps times for which the evidence may lack incidents. Those in which no state was recorded
 *     count as unobserved.
 */
@SchemaName("Report")
public record PeriodReport(
    Instant from,
    Instant to,
    String zone,
    @Nullable Instant recordedThrough,
    ReportQuery.By by,
    Figures total,
    List<Figures> rows,
    List<Figures> worstTables,
    List<Figures> trend,
    List<Span> gaps) {

  @SchemaName("Report.Span")
  public record Span(Instant from, Instant until) {}

  /** {@code 2026-03-01 to 2026-03-31 (UTC)}. */
  public String span() {
    return "%s to %s (%s)".formatted(firstDay(), lastDay(), zone);
  }

  public LocalDate firstDay() {
    return LocalDate.ofInstant(from, ZoneId.of(zone));
  }

  public LocalDate lastDay() {
    return LocalDate.ofInstant(to.minusMillis(1), ZoneId.of(zone));
  }

  /** What the figures leave out, in sentences. */
  public List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    if (recordedThrough == null) {
      caveats.add(
          "Nothing has been recorded yet. The first rows are written within a minute of the service's start.");
    } else if (recordedThrough.isBefore(to)) {
      caveats.add(
          "The evidence ends at "
              + Text.time(recordedThrough)
              + ", and later time is not counted.");
    }
    gaps.forEach(
        gap ->
            caveats.add(
                "Incidents from %s to %s may be missing."
                    .formatted(Text.time(gap.from()), Text.time(gap.until()))));
    return caveats;
  }
}
