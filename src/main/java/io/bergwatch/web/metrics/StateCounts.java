package io.bergwatch.web.metrics;

import static io.bergwatch.web.metrics.Family.gauge;

import io.bergwatch.model.table.TableName;
import io.bergwatch.query.TableState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts tables by namespace and state, so that an overview needs no series for each table. */
final class StateCounts {
  private record Group(String catalog, List<String> namespace, TableState condition) {
    Labels labels() {
      return Labels.ofNamespace(new TableName(catalog, namespace, "")).and("state", condition);
    }
  }

  private final Map<Group, Integer> counts = new LinkedHashMap<>();

  void add(TableName table, TableState condition) {
    counts.merge(new Group(table.catalog(), table.namespace(), condition), 1, Integer::sum);
  }

  void write(Exposition out) {
    out.family(
        gauge("tables", "Tables that this replica exports, by state. No filter or cap applies."),
        counts.keySet(),
        Group::labels,
        counts::get);
  }
}
