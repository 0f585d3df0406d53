package io.bergwatch.web.api;

import io.bergwatch.incident.Incident;
import io.bergwatch.json.SchemaName;
import io.bergwatch.report.FreshnessReport;
import io.bergwatch.report.UniformReport;
import io.bergwatch.state.Failure;
import io.bergwatch.state.Signals;
import io.bergwatch.state.Snoozes;
import io.bergwatch.state.TableStatus;
import io.bergwatch.status.Condition;
import io.bergwatch.status.View;
import io.bergwatch.table.IcebergFacts;
import io.bergwatch.table.Problem;
import io.bergwatch.table.SchemaChange;
import io.bergwatch.table.TableFacts;
import io.bergwatch.table.TableName;
import io.bergwatch.table.Warning;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table in a list. What {@code check --json} also has goes by the same names.
 *
 * @param summary the verdict, in a sentence
 * @param breakingChanges how many stand between the accepted schema and the current one
 * @param openIncidents their ids
 */
@SchemaName("TableSummary")
public record TableSummary(
    TableName table,
    String catalog,
    String namespace,
    @Nullable String team,
    Condition state,
    String summary,
    @Nullable String metadataLocation,
    @Nullable Integer formatVersion,
    @Nullable String currentSnapshotId,
    @Nullable FreshnessReport freshness,
    @Nullable UniformReport uniform,
    @Nullable Integer breakingChanges,
    List<String> openIncidents,
    @Nullable Instant snoozedUntil,
    List<Warning> warnings,
    @Nullable Problem error) {

  static TableSummary of(
      TableStatus status, View view, Snoozes snoozes, @Nullable List<SchemaChange> pending) {
    Condition state = view.condition(status);
    Failure failure = status.failure();
    boolean inSight =
        state != Condition.DROPPED
            && view.observed(status)
            && (failure == null || failure.partial());
    Optional<TableFacts> facts = Optional.ofNullable(status.facts());
    Optional<IcebergFacts> iceberg = facts.map(TableFacts::iceberg);
    Optional<Signals> signals = Optional.ofNullable(status.signals());
    Optional<FreshnessReport> freshness =
        signals
            .map(Signals::freshness)
            .map(each -> FreshnessReport.of(each, view.now()))
            .map(
                each -> inSight && each.verdict() == view.verdict(status) ? each : each.outdated());
    Optional<UniformReport> uniform =
        signals
            .map(Signals::uniform)
            .flatMap(
                lag ->
                    facts
                        .map(TableFacts::delta)
                        .map(delta -> UniformReport.of(lag, delta, pending, view.now())))
            .map(each -> inSight ? each : each.outdated());
    return new TableSummary(
        status.table(),
        status.table().catalog(),
        status.table().namespaceText(),
        status.team(),
        state,
        new Sentence(status, view.now()).of(state),
        iceberg.map(IcebergFacts::metadataLocation).orElse(null),
        iceberg.map(IcebergFacts::formatVersion).orElse(null),
        iceberg.map(IcebergFacts::currentSnapshotId).orElse(null),
        freshness.orElse(null),
        uniform.orElse(null),
        signals.map(Signals::breakingChanges).orElse(null),
        status.incidents().open().stream().map(Incident::id).toList(),
        snoozes.until(status.table(), view.now()),
        status.warnings(),
        failure == null ? null : failure.problem());
  }
}
