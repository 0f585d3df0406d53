package io.bergwatch.cli.doctor;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.model.lineage.DeclaredLineage;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.lineage.Lineage;
import io.bergwatch.query.lineage.LineageGraph;
import io.bergwatch.query.lineage.TableMatcher;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Counts the datasets and patterns in lineage that match no table. */
final class LineageCheck {
  private static final Duration MAX_WAIT_FOR_KAFKA = Duration.ofSeconds(30);

  /** From the configuration alone; empty if it declares no lineage. */
  static Optional<Diagnosis> ofDeclared(DeclaredLineage declared, Collection<TableName> listed) {
    TableMatcher matcher = new TableMatcher(listed.stream().map(TableMatcher.Known::of));
    return of(new LineageGraph(matcher, declared, List.of(), Instant.now()));
  }

  /** With what the service has stored on Kafka, if that can be read in time. */
  static Optional<Diagnosis> ofStored(DeclaredLineage declared, Cluster cluster) {
    try (ReadModel model = new ReadModel(cluster)) {
      model.start();
      model
          .whenCaughtUp()
          .copy()
          .completeOnTimeout(null, MAX_WAIT_FOR_KAFKA.toSeconds(), TimeUnit.SECONDS)
          .join();
      Lineage lineage = new Lineage(model);
      lineage.refresh(declared, Instant.now());
      return model.caughtUp() && !model.learnedLineage().all().isEmpty()
          ? of(lineage.graph())
          : Optional.empty();
    }
  }

  /** From a running service's answer to {@code GET /api/v1/lineage}. */
  static Diagnosis ofService(JsonNode summary) {
    List<LineageGraph.Unmatched> unmatched =
        summary
            .path("unmatched")
            .valueStream()
            .map(each -> Json.MAPPER.convertValue(each, LineageGraph.Unmatched.class))
            .toList();
    return diagnosis(
        summary.path("edges").asInt(), summary.path("unmatchedCount").asInt(), unmatched);
  }

  private static Optional<Diagnosis> of(LineageGraph graph) {
    List<LineageGraph.Unmatched> unmatched = graph.unmatched();
    return graph.tables() == 0 && unmatched.isEmpty()
        ? Optional.empty()
        : Optional.of(diagnosis(graph.edges(), unmatched.size(), unmatched));
  }

  private static Diagnosis diagnosis(int edges, int count, List<LineageGraph.Unmatched> unmatched) {
    List<Diagnosis.Fault> faults =
        unmatched.stream()
            .collect(
                groupingBy(
                    LineageGraph.Unmatched::source,
                    TreeMap::new,
                    Collectors.mapping(LineageGraph.Unmatched::name, Collectors.toList())))
            .entrySet()
            .stream()
            .map(
                each ->
                    Diagnosis.Fault.of(
                        "unmatched_" + Text.code(each.getKey()),
                        "No watched table matches %s. %s"
                            .formatted(Text.firstFew(each.getValue()), remedy(each.getKey()))))
            .toList();
    String summary =
        Text.count(edges, "edge")
            + (count == 0 ? "" : ", and " + Text.count(count, "dataset") + " with no table");
    return new Diagnosis(
        null, Check.LINEAGE, count == 0 ? Support.SUPPORTED : Support.WARNING, summary, faults);
  }

  private static String remedy(LineageGraph.Source source) {
    return source == LineageGraph.Source.DEPENDS_ON
        ? "Write each name in depends-on as catalog.namespace.table."
        : "That is expected for files, topics and other databases. For an Iceberg table, watch its catalog, or name it in depends-on.";
  }
}
