package io.bergwatch.web.metrics;

import static io.bergwatch.web.metrics.Family.gauge;

import io.bergwatch.model.table.TableName;
import io.bergwatch.query.TableState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts tables by namespace and state, so that an overview needs no series for each table. */
final class StateCounts {
  private record Group(String catalog, List<String> namespace, TableState state) {
    Labels labels(String name) {
      return Labels.ofNamespace(new TableName(catalog, namespace, "")).and(name, state.code());
    }
  }

  private final Map<Group, Integer> byState = new LinkedHashMap<>();
  private final Map<Group, Integer> byFinding = new LinkedHashMap<>();

  void add(TableName table, TableState state, List<TableState> problems) {
    count(byState, table, state);
    problems.forEach(problem -> count(byFinding, table, problem));
  }

  private static void count(Map<Group, Integer> counts, TableName table, TableState state) {
    counts.merge(new Group(table.catalog(), table.namespace(), state), 1, Integer::sum);
  }

  void write(Exposition out) {
    out.family(
        gauge("tables", "Tables that this replica exports, by state. No filter or cap applies."),
        byState.keySet(),
        group -> group.labels("state"),
        byState::get);
    out.family(
        gauge(
            "tables_with_finding", "Tables with a finding of that kind. A table can have several."),
        byFinding.keySet(),
        group -> group.labels("kind"),
        byFinding::get);
  }
}
