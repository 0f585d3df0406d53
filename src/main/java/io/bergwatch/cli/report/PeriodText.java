package io.bergwatch.cli.report;

import io.bergwatch.evidence.report.Figures;
import io.bergwatch.evidence.report.PeriodReport;
import io.bergwatch.evidence.report.ReportQuery;
import io.bergwatch.evidence.report.ReportWords;
import io.bergwatch.support.text.Text;
import io.bergwatch.support.text.TextTable;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** A report for a terminal. */
final class PeriodText {
  private PeriodText() {}

  static void print(PeriodReport report, PrintWriter out) {
    out.println("Freshness from " + report.span() + ", by the rules in force at the time");
    report.caveats().forEach(out::println);
    if (report.rows().isEmpty()) {
      out.println("Nothing was recorded in this span.");
      return;
    }
    TextTable rows = table(Text.code(report.by()), report.rows());
    add(rows, "all", report.total());
    section(rows, out);
    if (report.by() == ReportQuery.By.TEAM && !report.worstTables().isEmpty()) {
      section(table("stale longest", report.worstTables()), out);
    }
    section(
        table(
            "trend",
            report.trend().stream()
                .filter(period -> period.freshShare() != null || period.seconds().notJudged() > 0)
                .toList()),
        out);
    out.println();
    out.println(
        "FRESH is a share of the time that was judged. UPSTREAM is stale time that another table caused. ACK and RESOLVE are medians.");
  }

  private static void section(TextTable table, PrintWriter out) {
    out.println();
    table.print(out);
  }

  private static TextTable table(String heading, List<Figures> rows) {
    TextTable table =
        new TextTable(
            heading.toUpperCase(Locale.ROOT),
            "FRESH",
            "STALE",
            "UPSTREAM",
            "MISSED",
            "BUDGET LEFT",
            "ACK",
            "RESOLVE",
            "INCIDENTS",
            "NOT JUDGED");
    rows.forEach(row -> add(table, ReportWords.name(row), row));
    return table;
  }

  private static void add(TextTable table, String name, Figures row) {
    table.row(
        name,
        ReportWords.share(row.freshShare()),
        ReportWords.span(row.seconds().stale()),
        ReportWords.span(row.seconds().staleUpstream()),
        Integer.toString(row.deadlinesMissed()),
        ReportWords.budget(row),
        ReportWords.span(row.timeToAcknowledge().medianSeconds()),
        ReportWords.span(row.timeToResolve().medianSeconds()),
        ReportWords.incidents(row),
        ReportWords.notJudged(row));
  }
}
