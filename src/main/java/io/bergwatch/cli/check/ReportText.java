package io.bergwatch.cli.check;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.bergwatch.cli.check.TableReport.IdleCommits;
import io.bergwatch.cli.check.TableReport.PastChange;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.query.FreshnessReport;
import io.bergwatch.query.UniformReport;
import io.bergwatch.query.upkeep.Advice;
import io.bergwatch.signal.eventtime.EventTimeReport;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.signal.schema.DriftMessages;
import io.bergwatch.signal.uniform.UniformState;
import io.bergwatch.support.text.Text;
import io.bergwatch.support.text.TextTable;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A report for a person: a row for each table, the worst first, and below it what needs saying. */
public record ReportText(Report report, boolean allChanges) {
  private static final int RECENT_CHANGES = 3;
  private static final Comparator<TableReport> WORST_FIRST =
      comparing(TableReport::state)
          .thenComparing(table -> table.causedBy() != null)
          .thenComparing(
              table ->
                  table.freshness() == null ? 0.0 : requireNonNull(table.freshness().lagSeconds()),
              Comparator.reverseOrder());

  /** Lists either all past changes of schema, or the last few. */
  public void print(PrintWriter out) {
    if (report.tables().isEmpty()) {
      return;
    }
    boolean delta = report.tables().stream().anyMatch(table -> table.uniform() != null);
    TextTable text = new TextTable("STATE", "TABLE", "LAST DATA", "AGE", delta ? "UNIFORM" : "");
    for (TableReport table : report.tables().stream().sorted(WORST_FIRST).toList()) {
      text.row(
          table.state().words(),
          table.table().toString(),
          lastData(table.freshness()),
          age(table.freshness()),
          lag(table.uniform()));
      notes(table).forEach(text::note);
    }
    text.print(out);
    out.println();
    out.println(summary());
  }

  private static String lastData(@Nullable FreshnessReport freshness) {
    if (freshness == null) {
      return "?";
    }
    Instant last = freshness.lastDataChange();
    return last == null
        ? "never"
        : (freshness.bound() == LastChange.Bound.AT_MOST ? "by " : "") + Text.time(last);
  }

  private static String age(@Nullable FreshnessReport freshness) {
    if (freshness == null) {
      return "?";
    }
    String span = Text.span(Duration.ofSeconds(requireNonNull(freshness.lagSeconds()).longValue()));
    return freshness.bound() == LastChange.Bound.AT_MOST ? span + " or more" : span;
  }

  private static String lag(@Nullable UniformReport uniform) {
    if (uniform == null) {
      return "";
    }
    if (uniform.state() != UniformState.BEHIND) {
      return Text.code(uniform.state()).replace('_', ' ');
    }
    String behind = Text.count(requireNonNull(uniform.lagVersions()), "version") + " behind";
    return uniform.readersAffected() ? behind : behind + ", harmless";
  }

  List<String> notes(TableReport table) {
    List<String> notes = new ArrayList<>();
    UniformReport uniform = table.uniform();
    Optional.ofNullable(table.error())
        .or(() -> Optional.ofNullable(uniform).map(UniformReport::error))
        .ifPresent(problem -> notes.add(Text.code(problem.code()) + ": " + problem.message()));
    // The contract's own notes follow.
    table.findings().stream()
        .filter(
            finding ->
                table.contract() == null || !finding.kind().equals(IncidentKind.SCHEMA_DRIFT))
        .forEach(finding -> notes.add(finding.summary()));
    Optional.ofNullable(table.lineageNote()).ifPresent(notes::add);
    FreshnessReport freshness = table.freshness();
    if (freshness != null && table.findings().isEmpty()) {
      freshnessNote(freshness, requireNonNull(table.sinceLastData())).ifPresent(notes::add);
    }
    notes.addAll(manifestNotes(table));
    if (table.rhythm() != null && table.state() != CheckState.STALE) {
      notes.add(table.rhythm());
    }
    if (table.contract() != null) {
      notes.addAll(table.contract().notes());
    }
    if (uniform != null) {
      requireNonNull(uniform.pendingSchemaChanges())
          .forEach(change -> notes.add("not converted yet: " + DriftMessages.describe(change)));
    }
    table.warnings().forEach(warning -> notes.add(warning.code() + ": " + warning.message()));
    for (Advice advice : table.upkeep()) {
      notes.add(Text.code(advice.code()) + ": " + advice.message());
      notes.add("  Spark: " + advice.spark());
      notes.add("  Trino: " + advice.trino());
    }
    notes.addAll(pastChanges(table.schemaChanges()));
    return notes;
  }

  private static List<String> manifestNotes(TableReport table) {
    List<String> notes = new ArrayList<>();
    EventTimeReport time = table.eventTime();
    if (time != null && time.latest() != null && time.verdict() != Verdict.STALE) {
      notes.add(
          (time.column() == null
                  ? "its watermark is at "
                  : "its newest `" + time.column() + "` is ")
              + (time.bound() == NewestTime.Bound.EXACT ? "" : "no later than ")
              + Text.time(time.latest()));
    }
    Stream.of(
            time == null ? null : time.unknownBecause(),
            table.nulls() == null ? null : table.nulls().unknownBecause(),
            time == null || time.unknownBecause() != null ? null : table.unknownBecause())
        .filter(Objects::nonNull)
        .distinct()
        .forEach(notes::add);
    return notes;
  }

  private static Optional<String> freshnessNote(FreshnessReport freshness, IdleCommits idle) {
    if (freshness.verdict() == Verdict.UNKNOWN && freshness.deadline() != null) {
      return Optional.of(
          idle.message()
              + "; that is too recent to prove it stale, and only a bound, so it cannot prove it fresh");
    }
    boolean misleading = idle.maintenanceCommits() + idle.emptyCommits() > 0;
    return Optional.of(idle.message())
        .filter(message -> misleading || freshness.verdict() == Verdict.STALE);
  }

  private List<String> pastChanges(List<PastChange> changes) {
    int hidden = allChanges ? 0 : Math.max(0, changes.size() - RECENT_CHANGES);
    List<String> lines = new ArrayList<>();
    if (hidden > 0) {
      lines.add(Text.count(hidden, "earlier schema change") + ": see --history");
    }
    changes.stream()
        .skip(hidden)
        .forEach(change -> lines.add(Text.time(change.at()) + ": " + change.message()));
    return lines;
  }

  private String summary() {
    Map<CheckState, Long> counts =
        report.tables().stream().collect(groupingBy(TableReport::state, TreeMap::new, counting()));
    String line =
        counts.entrySet().stream()
            .map(
                count ->
                    String.format(Locale.ROOT, "%,d %s", count.getValue(), phrase(count.getKey())))
            .collect(joining(", ", Text.count(report.tables().size(), "table") + ": ", "."));
    return counts.containsKey(CheckState.NO_RULE)
        ? line + " To judge freshness, give --max-age or a rule."
        : line;
  }

  private static String phrase(CheckState state) {
    return switch (state) {
      case UNREADABLE, STALE, UNKNOWN, FRESH -> state.words();
      case UNIFORM_LAG -> "behind Delta";
      case CONTRACT_BROKEN -> "with a broken contract";
      case INCIDENT -> "with another incident";
      case NO_RULE -> "with no rule";
    };
  }
}
