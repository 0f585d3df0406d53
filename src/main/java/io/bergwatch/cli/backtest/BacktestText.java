package io.bergwatch.cli.backtest;

import io.bergwatch.support.text.Text;
import io.bergwatch.support.text.TextTable;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Backtests for a person: a row for each incident, and a line of totals. */
public final class BacktestText {
  public static void print(List<Backtest> tables, PrintWriter out) {
    if (tables.isEmpty()) {
      return;
    }
    TextTable text = new TextTable("KIND", "TABLE", "OPENED", "LASTED");
    for (Backtest table : tables) {
      String name = table.table().toString();
      for (Backtest.PastIncident incident : table.incidents()) {
        text.row(incident.kind().code(), name, Text.time(incident.openedAt()), lasted(incident));
        text.note(incident.summary());
      }
      if (table.error() != null) {
        text.row("unreadable", name);
        text.note(Text.code(table.error().code()) + ": " + table.error().message());
      } else if (table.incidents().isEmpty()) {
        text.row("none", name);
        text.note(replayed(table));
      }
    }
    text.print(out);
    out.println();
    out.println(totals(tables));
  }

  private static String lasted(Backtest.PastIncident incident) {
    Instant end = incident.resolvedAt();
    // The incident opens a millisecond after its deadline.
    return end == null
        ? "still open"
        : Text.span(Duration.between(incident.openedAt().minusMillis(1), end));
  }

  private static String replayed(Backtest table) {
    String commits = Text.count(table.commits(), "commit");
    return (table.from() == null ? commits : commits + " since " + Text.time(table.from()))
        + (table.rhythm() == null ? "" : "; " + table.rhythm());
  }

  private static String totals(List<Backtest> tables) {
    long unruled = tables.stream().filter(table -> !table.judgesFreshness()).count();
    return "%s would have opened over %s of %s.%s"
        .formatted(
            Text.count(
                tables.stream().mapToLong(table -> table.incidents().size()).sum(), "incident"),
            Text.count(tables.stream().mapToLong(Backtest::commits).sum(), "commit"),
            Text.count(tables.size(), "table"),
            unruled == 0
                ? ""
                : " No freshness rule applies to "
                    + Text.count(unruled, "table")
                    + ": give --max-age or a rule.");
  }
}
