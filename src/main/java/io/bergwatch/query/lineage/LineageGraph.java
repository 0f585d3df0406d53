package io.bergwatch.query.lineage;

import static java.util.Comparator.comparing;

import io.bergwatch.model.lineage.Dataset;
import io.bergwatch.model.lineage.DeclaredLineage;
import io.bergwatch.model.status.DatasetLineage;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which watched tables feed which, from all sources together. It never changes once it is built.
 */
public final class LineageGraph {
  /** Where an edge comes from. */
  @SchemaName("Lineage.Source")
  public enum Source {
    DEPENDS_ON,
    DBT,
    OPENLINEAGE
  }

  /** A dataset or a pattern that matches no table. */
  @SchemaName("Lineage.Unmatched")
  public record Unmatched(Source source, String name) {}

  private static final class Node {
    final List<TableName> upstream = new ArrayList<>(0);
    final List<TableName> downstream = new ArrayList<>(0);

    /** The names under which OpenLineage events say that it is written. */
    final List<Dataset> datasets = new ArrayList<>(0);

    boolean hasUnwatchedInput;
  }

  private static final Node NO_EDGES = new Node();
  private static final Comparator<TableName> BY_NAME = comparing(TableName::toString);

  private final TableMatcher matcher;
  private final Map<TableName, Node> nodes = new HashMap<>();
  private final Set<Unmatched> unmatched = new HashSet<>();

  /** By pattern or dataset, while the graph is built. */
  private final Map<Object, List<TableName>> matches = new HashMap<>();

  private int edges;
  private int unmatchedOutputs;

  /**
   * Learned edges that were last seen before {@code now}, less the declared lapse, are left out.
   */
  public LineageGraph(
      TableMatcher matcher,
      DeclaredLineage declared,
      Collection<DatasetLineage> learned,
      Instant now) {
    this.matcher = matcher;
    var dependsOn = declared.dependsOn();
    if (dependsOn != null) {
      matcher
          .tables()
          .forEach(
              table ->
                  dependsOn
                      .apply(table.table(), table.properties())
                      .forEach(
                          pattern ->
                              connect(
                                  noted(
                                      matches.computeIfAbsent(
                                          pattern, same -> matcher.match(pattern)),
                                      Source.DEPENDS_ON,
                                      pattern.toString()),
                                  List.of(table.table()))));
    }
    declared
        .dbtInputs()
        .forEach(
            (output, inputs) -> connect(inputs.stream(), match(output, Source.DBT), Source.DBT));
    Instant lapsed = now.minus(declared.lapseAfter());
    for (DatasetLineage lineage : learned) {
      List<TableName> outputs = match(lineage.dataset(), Source.OPENLINEAGE);
      unmatchedOutputs += outputs.isEmpty() ? 1 : 0;
      outputs.forEach(output -> node(output).datasets.add(lineage.dataset()));
      connect(
          lineage.inputs().stream()
              .filter(input -> input.seenAt().isAfter(lapsed))
              .map(DatasetLineage.Input::dataset),
          outputs,
          Source.OPENLINEAGE);
    }
    nodes.forEach(this::link);
    matches.clear();
  }

  public static LineageGraph empty() {
    return new LineageGraph(
        new TableMatcher(Stream.empty()),
        new DeclaredLineage(null, Map.of(), Duration.ZERO),
        List.of(),
        Instant.EPOCH);
  }

  private List<TableName> match(Dataset dataset, Source source) {
    return noted(
        matches.computeIfAbsent(dataset, same -> matcher.match(dataset)), source, dataset.id());
  }

  private List<TableName> noted(List<TableName> tables, Source source, String name) {
    if (tables.isEmpty()) {
      unmatched.add(new Unmatched(source, name));
    }
    return tables;
  }

  private void connect(Stream<Dataset> inputs, List<TableName> outputs, Source source) {
    inputs.forEach(input -> connect(match(input, source), outputs));
  }

  private void connect(List<TableName> inputs, List<TableName> outputs) {
    for (TableName output : outputs) {
      Node node = node(output);
      node.hasUnwatchedInput |= inputs.isEmpty();
      for (TableName input : inputs) {
        if (!outputs.contains(input)) {
          node.upstream.add(input);
          node(input);
        }
      }
    }
  }

  private Node node(TableName table) {
    return nodes.computeIfAbsent(table, absent -> new Node());
  }

  /** Several sources can give one edge. */
  private void link(TableName table, Node node) {
    Set<TableName> seen = new HashSet<>();
    node.upstream.removeIf(input -> !seen.add(input));
    node.upstream.forEach(input -> nodes.getOrDefault(input, NO_EDGES).downstream.add(table));
    edges += node.upstream.size();
  }

  public TableMatcher matcher() {
    return matcher;
  }

  /** The tables that it reads directly, by name. */
  public List<TableName> upstream(TableName table) {
    return nodes.getOrDefault(table, NO_EDGES).upstream.stream().sorted(BY_NAME).toList();
  }

  /** The tables that read it directly, by name. */
  public List<TableName> downstream(TableName table) {
    return nodes.getOrDefault(table, NO_EDGES).downstream.stream().sorted(BY_NAME).toList();
  }

  /** At any distance, without the table itself. */
  public Set<TableName> descendants(TableName table) {
    Set<TableName> found = new HashSet<>(List.of(table));
    for (Deque<TableName> next = new ArrayDeque<>(found); !next.isEmpty(); ) {
      for (TableName reader : nodes.getOrDefault(next.remove(), NO_EDGES).downstream) {
        if (found.add(reader)) {
          next.add(reader);
        }
      }
    }
    found.remove(table);
    return found;
  }

  /** Whether it also reads something that is no watched table. */
  boolean hasUnwatchedInput(TableName table) {
    return nodes.getOrDefault(table, NO_EDGES).hasUnwatchedInput;
  }

  List<Dataset> datasetsOf(TableName table) {
    return nodes.getOrDefault(table, NO_EDGES).datasets;
  }

  public int tables() {
    return nodes.size();
  }

  public int edges() {
    return edges;
  }

  /** How many learned datasets are written, and match no table. */
  public int unmatchedOutputs() {
    return unmatchedOutputs;
  }

  public List<Unmatched> unmatched() {
    return unmatched.stream()
        .sorted(comparing(Unmatched::source).thenComparing(Unmatched::name))
        .toList();
  }
}
