package io.bergwatch.query.lineage;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import io.bergwatch.model.incident.Impact;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.status.DatasetLineage;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.schema.DriftSignal;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Says in words what lineage shows of a finding. */
final class CauseNotes {
  private static final int MAX_READERS = 50;
  private static final int MAX_TEAMS = 50;

  private final Causes.Lake lake;
  private final Roots roots;
  private final Map<TableName, Set<TableName>> descendants = new HashMap<>();

  CauseNotes(Causes.Lake lake, Roots roots) {
    this.lake = lake;
    this.roots = roots;
  }

  Set<TableName> descendantsOf(TableName table) {
    return descendants.computeIfAbsent(table, lake.graph()::descendants);
  }

  String waitingOn(Flow root) {
    String state =
        root.isDropped()
            ? "is gone"
            : root.rootKind().equals(IncidentKind.UNIFORM_LAG)
                ? "is behind Delta"
                : "has had no new rows since " + Text.time(root.lastLoad());
    return "It is waiting on `" + root.table() + "`, which " + state;
  }

  static String catchingUp(Instant releaseAt) {
    return "Its input has data again, and it has until " + Text.time(releaseAt) + " to load that";
  }

  /** For a table that nothing upstream explains. */
  Attribution ofRoot(Flow table, IncidentKind kind, int starved) {
    Impact impact = impactOf(table.table(), starved, reader -> null);
    List<String> sentences = new ArrayList<>();
    if (kind.equals(IncidentKind.STALE)) {
      ownFault(table).ifPresent(sentences::add);
      failedRunOf(table).map(CauseNotes::describe).ifPresent(sentences::add);
    }
    if (impact != null) {
      String teams =
          impact.teams().isEmpty()
              ? ""
              : " ("
                  + (impact.teams().size() == 1 ? "team " : "teams ")
                  + Text.firstFew(impact.teams())
                  + ")";
      sentences.add(
          "It feeds "
              + Text.count(impact.tables(), "table")
              + teams
              + (starved == 0
                  ? ""
                  : String.format(Locale.ROOT, ", and has left %,d stale", starved)));
    }
    return Attribution.empty(kind).withNote(String.join(". ", sentences)).withImpact(impact);
  }

  private Optional<String> ownFault(Flow table) {
    List<Flow> inputs = roots.inputsOf(table);
    List<String> newer =
        inputs.stream()
            .filter(input -> input.exact() && input.lastLoad().isAfter(table.lastLoad()))
            .map(input -> "`" + input.table() + "`")
            .toList();
    if (newer.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        newer.size() == inputs.size() && roots.knowsAllInputsOf(table)
            ? "All its inputs have newer data, so its own job is at fault"
            : "There is newer data in "
                + Text.firstFew(newer)
                + ", so its own job is probably at fault");
  }

  /** The last run that was to write the table, if it failed after the table's last load. */
  Optional<DatasetLineage.RunEnd> failedRunOf(Flow table) {
    return learnedOf(table.table())
        .flatMap(lineage -> lineage.standingFailure().stream())
        .filter(failure -> failure.at().isAfter(table.lastLoad()))
        .max(comparing(DatasetLineage.RunEnd::at));
  }

  private static String describe(DatasetLineage.RunEnd run) {
    return "Run %s of `%s` failed at %s%s"
        .formatted(
            run.runId(),
            run.job(),
            Text.time(run.at()),
            run.error() == null ? "" : ": " + run.error());
  }

  /**
   * Names the tables that read the changed one: first those that are known to read a broken column.
   */
  Attribution ofSchemaChange(TableStatus table) {
    List<SchemaChange> changes =
        table.finding(IncidentKind.SCHEMA_DRIFT).orElseThrow().evidence()
                instanceof DriftSignal.BreakingChanges breaking
            ? breaking.changes()
            : List.of();
    Impact impact =
        impactOf(table.table(), 0, reader -> brokenColumnsRead(reader, table.table(), changes));
    Attribution attribution = Attribution.empty(IncidentKind.SCHEMA_DRIFT).withImpact(impact);
    if (impact == null) {
      return attribution;
    }
    List<String> readers =
        impact.readers().stream()
            .map(
                reader ->
                    "`"
                        + reader.table()
                        + "`"
                        + (reader.columns() == null
                            ? ""
                            : reader.columns().isEmpty()
                                ? " (other columns)"
                                : " (`" + String.join("`, `", reader.columns()) + "`)"))
            .toList();
    return attribution.withNote("It is read by " + Text.firstFew(readers));
  }

  /** Null without column lineage. */
  private @Nullable List<String> brokenColumnsRead(
      TableName reader, TableName table, List<SchemaChange> changes) {
    List<String> read =
        learnedOf(reader)
            .flatMap(lineage -> lineage.inputs().stream())
            .filter(input -> lake.graph().matcher().match(input.dataset()).contains(table))
            .flatMap(input -> input.columns().stream())
            .distinct()
            .sorted()
            .toList();
    return read.isEmpty()
        ? null
        : read.stream()
            .filter(column -> changes.stream().anyMatch(change -> touches(change, column)))
            .toList();
  }

  /**
   * A reader still has the old name of a renamed column, and reads a struct with all its fields.
   */
  private static boolean touches(SchemaChange change, String column) {
    String path =
        change.kind() == SchemaChange.Kind.RENAMED
            ? Strings.CS.removeEnd(change.path(), change.to()) + change.from()
            : change.path();
    return Strings.CI.startsWith(path + ".", column + ".")
        || Strings.CI.startsWith(column, path + ".");
  }

  private Stream<DatasetLineage> learnedOf(TableName table) {
    return lake.graph().datasetsOf(table).stream()
        .flatMap(dataset -> lake.learned().of(dataset).stream());
  }

  private @Nullable Impact impactOf(
      TableName table, int starved, Function<TableName, @Nullable List<String>> columns) {
    Set<TableName> all = descendantsOf(table);
    if (all.isEmpty()) {
      return null;
    }
    List<String> teams =
        all.stream()
            .flatMap(each -> lake.statuses().apply(each).map(TableStatus::team).stream())
            .distinct()
            .sorted()
            .limit(MAX_TEAMS)
            .toList();
    List<Impact.Reader> readers =
        lake.graph().downstream(table).stream()
            .map(reader -> new Impact.Reader(reader, columns.apply(reader)))
            .sorted(
                comparingInt(
                    reader -> reader.columns() == null ? 1 : reader.columns().isEmpty() ? 2 : 0))
            .limit(MAX_READERS)
            .toList();
    return new Impact(all.size(), starved, teams, readers);
  }
}
