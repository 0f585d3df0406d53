package io.bergwatch.web.metrics;

import static io.bergwatch.web.metrics.Family.gauge;

import io.bergwatch.config.MetricsSettings;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.pipeline.evidence.EvidenceStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The evidence store, and the error budgets that are worked out from it. */
final class EvidenceSeries {
  private EvidenceSeries() {}

  /** {@code exported} finds the tables that this replica exports. */
  static void write(
      Exposition out,
      EvidenceStatus status,
      MetricsSettings settings,
      Function<String, Optional<TableStatus>> exported) {
    out.single(
        gauge("evidence_backlog", "Offsets on Kafka that are not in the evidence tables yet."),
        status.backlog());
    out.single(
        gauge("evidence_behind", "1 while the evidence tables cannot be brought up to date."),
        status.problem() != null);
    List<TableName> tables =
        status.budgets().keySet().stream()
            .flatMap(name -> exported.apply(name).stream())
            .map(TableStatus::table)
            .filter(table -> TablePattern.selects(settings.include(), settings.exclude(), table))
            .limit(settings.maxTables())
            .toList();
    out.family(
        gauge(
            "table_budget_left_ratio",
            "The share of its objective's stale time that the table has not used in the last 30 days."),
        tables,
        Labels::of,
        table -> status.budgets().get(table.toString()));
  }
}
