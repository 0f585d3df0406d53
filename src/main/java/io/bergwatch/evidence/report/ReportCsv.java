package io.bergwatch.evidence.report;

import static java.util.stream.Collectors.joining;

import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.support.text.Text;
import io.bergwatch.support.text.TextTable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** A report's rows for a spreadsheet. */
public final class ReportCsv {
  private record Heading(String name, Function<Figures, @Nullable Object> value) {}

  private static final List<Heading> FIGURES =
      List.of(
          new Heading("fresh_share", Figures::freshShare),
          new Heading("objective", Figures::objective),
          new Heading("budget_left", Figures::budgetLeft),
          new Heading("deadlines_missed", Figures::deadlinesMissed),
          new Heading("fresh_seconds", row -> row.seconds().fresh()),
          new Heading("stale_seconds", row -> row.seconds().stale()),
          new Heading("stale_upstream_seconds", row -> row.seconds().staleUpstream()),
          new Heading("maintenance_seconds", row -> row.seconds().maintenance()),
          new Heading("unreadable_seconds", row -> row.seconds().unreadable()),
          new Heading("unobserved_seconds", row -> row.seconds().unobserved()),
          new Heading("unknown_seconds", row -> row.seconds().unknown()),
          new Heading("no_rule_seconds", row -> row.seconds().noRule()),
          new Heading(
              "median_seconds_to_acknowledge", row -> row.timeToAcknowledge().medianSeconds()),
          new Heading("median_seconds_to_resolve", row -> row.timeToResolve().medianSeconds()),
          new Heading("incidents", Figures::incidentCount));

  private ReportCsv() {}

  /** It starts with a byte order mark, without which Excel misreads names that are not ASCII. */
  public static String of(PeriodReport report) {
    List<Heading> columns =
        new ArrayList<>(List.of(new Heading(Text.code(report.by()), Figures::name)));
    if (report.by() == ReportQuery.By.TABLE) {
      columns.add(new Heading("team", Figures::team));
    }
    columns.addAll(FIGURES);
    IncidentKinds.ALL.forEach(
        kind ->
            columns.add(
                new Heading(
                    "incidents_" + kind.code(),
                    row -> row.incidents().getOrDefault(kind.code(), 0))));
    return Stream.concat(
            Stream.of(columns.stream().map(Heading::name)),
            report.rows().stream()
                .map(row -> columns.stream().map(column -> cell(column.value().apply(row)))))
        .map(cells -> cells.collect(joining(",")))
        .collect(joining("\r\n", "\uFEFF", "\r\n"));
  }

  /** A spreadsheet runs text that begins like a formula, unless an apostrophe comes first. */
  private static String cell(@Nullable Object value) {
    if (value instanceof String text) {
      String plain = TextTable.printable(text).replaceAll("(^|;)(?=\\s*[=+\\-@])", "$1'");
      return StringEscapeUtils.escapeCsv(plain);
    }
    if (value instanceof Double number) {
      return BigDecimal.valueOf(number)
          .setScale(6, RoundingMode.HALF_EVEN)
          .stripTrailingZeros()
          .toPlainString();
    }
    return Objects.toString(value, "");
  }
}
