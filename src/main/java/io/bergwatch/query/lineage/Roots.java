package io.bergwatch.query.lineage;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.lang3.ObjectUtils;

/** Follows the inputs of tables to the furthest table that explains why they have no new data. */
final class Roots {
  private final LineageGraph graph;
  private final Function<TableName, Optional<TableStatus>> statuses;
  private final Instant now;
  private final Map<TableName, Optional<Flow>> flows = new HashMap<>();

  /** A table that nothing upstream explains is its own root. */
  private final Map<TableName, Flow> roots = new HashMap<>();

  Roots(LineageGraph graph, Function<TableName, Optional<TableStatus>> statuses, Instant now) {
    this.graph = graph;
    this.statuses = statuses;
    this.now = now;
  }

  Optional<Flow> flowOf(TableName table) {
    return flows.computeIfAbsent(
        table, name -> statuses.apply(name).flatMap(status -> Flow.of(status, now)));
  }

  /** Those that can be judged. */
  List<Flow> inputsOf(Flow table) {
    return graph.upstream(table.table()).stream().flatMap(input -> flowOf(input).stream()).toList();
  }

  boolean knowsAllInputsOf(Flow table) {
    return !graph.hasUnwatchedInput(table.table())
        && graph.upstream(table.table()).stream().allMatch(input -> flowOf(input).isPresent());
  }

  /** The tables whose statuses the answers so far depend on. */
  Set<TableName> consulted() {
    return flows.keySet();
  }

  /**
   * Depth first, on a stack of its own, since a chain can be thousands long. A cycle is cut where
   * it closes.
   */
  Flow rootOf(Flow table) {
    record Visit(Flow table, List<Flow> inputs, Iterator<Flow> unvisited) {}
    Function<Flow, Visit> visit =
        flow -> {
          List<Flow> inputs =
              flow.rootKind().equals(IncidentKind.STALE) ? inputsOf(flow) : List.of();
          return new Visit(
              flow, inputs, inputs.stream().filter(input -> input.hasNothingFor(flow)).iterator());
        };
    Deque<Visit> path = new ArrayDeque<>();
    Set<TableName> entered = new HashSet<>(List.of(table.table()));
    if (!roots.containsKey(table.table())) {
      path.push(visit.apply(table));
    }
    while (!path.isEmpty()) {
      Visit top = path.element();
      if (!top.unvisited().hasNext()) {
        roots.put(top.table().table(), decide(path.pop().table(), top.inputs()));
        continue;
      }
      Flow input = top.unvisited().next();
      if (!roots.containsKey(input.table()) && entered.add(input.table())) {
        path.push(visit.apply(input));
      }
    }
    return requireNonNull(roots.get(table.table()));
  }

  /**
   * Of the inputs that have stopped, the one that did so first. Failing that, the one that the
   * table follows.
   */
  private Flow decide(Flow table, List<Flow> inputs) {
    List<Flow> idle =
        inputs.stream()
            .filter(input -> input.hasNothingFor(table) && roots.containsKey(input.table()))
            .toList();
    boolean nothingToLoad =
        knowsAllInputsOf(table) && inputs.stream().allMatch(input -> input.hasNothingFor(table));
    Function<Flow, Flow> root = input -> requireNonNull(roots.get(input.table()));
    return idle.stream()
        .filter(
            input -> {
              Instant stopped =
                  ObjectUtils.firstNonNull(input.stoppedSince(), root.apply(input).stoppedSince());
              return stopped != null && (nothingToLoad || !table.keptLoadingAfter(stopped));
            })
        .map(root)
        .min(comparing(Flow::lastLoad))
        .or(
            () ->
                idle.stream()
                    .max(comparing(Flow::lastLoad))
                    .filter(input -> nothingToLoad && !table.keptLoadingAfter(input.lastLoad()))
                    .map(root))
        .orElse(table);
  }
}
