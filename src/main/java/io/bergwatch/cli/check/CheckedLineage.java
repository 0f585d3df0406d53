package io.bergwatch.cli.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.lineage.DeclaredLineage;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.lineage.Audiences;
import io.bergwatch.query.lineage.Causes;
import io.bergwatch.query.lineage.LearnedLineage;
import io.bergwatch.query.lineage.LineageGraph;
import io.bergwatch.query.lineage.TableMatcher;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The lineage that the configuration declares, among the tables that one check reads. */
final class CheckedLineage {
  private final DeclaredLineage declared;
  private final Map<TableName, TableStatus> statuses = new ConcurrentHashMap<>();

  CheckedLineage(DeclaredLineage declared) {
    this.declared = declared;
  }

  void add(TableStatus status) {
    if (!declared.isEmpty()) {
      statuses.put(status.table(), status);
    }
  }

  /** The report, with each table's neighbours and cause. */
  Report addTo(Report report, Instant now) {
    if (statuses.isEmpty()) {
      return report;
    }
    LineageGraph graph =
        new LineageGraph(
            new TableMatcher(statuses.values().stream().map(TableMatcher.Known::of)),
            declared,
            List.of(),
            now);
    // The incidents of a check exist nowhere else, so no cause names one.
    statuses.replaceAll((name, status) -> status.withIncidents(OpenIncidents.NONE));
    Causes causes =
        new Causes(
            new Causes.Lake(
                graph,
                new LearnedLineage(),
                name -> Optional.ofNullable(statuses.get(name)),
                Audiences.NONE,
                false,
                true,
                now),
            report.tables().stream().map(table -> statuses.get(table.table())).toList());
    return new Report(
        report.tables().stream()
            .map(table -> add(table, causes.of(requireNonNull(statuses.get(table.table()))), graph))
            .toList(),
        report.unlisted());
  }

  private static TableReport add(
      TableReport table, List<Attribution> attributions, LineageGraph graph) {
    String note =
        attributions.stream()
            .map(Attribution::note)
            .filter(text -> !text.isEmpty())
            .distinct()
            .collect(joining(". "));
    return TableReportBuilder.builder(table)
        .causedBy(
            attributions.stream()
                .flatMap(each -> Stream.ofNullable(each.causedBy()))
                .findAny()
                .orElse(null))
        .lineageNote(note.isEmpty() ? null : note)
        .upstream(graph.upstream(table.table()))
        .downstream(graph.downstream(table.table()))
        .build();
  }
}
