package io.bergwatch.web.api;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.Signals;
import io.bergwatch.model.status.Snoozes;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.Warning;
import io.bergwatch.query.StatusView;
import io.bergwatch.query.TableState;
import io.bergwatch.query.view.FreshnessReport;
import io.bergwatch.query.view.UniformReport;
import io.bergwatch.support.json.SchemaName;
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
    TableState state,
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
      TableStatus status, StatusView view, Snoozes snoozes, @Nullable List<SchemaChange> pending) {
    TableState state = view.condition(status);
    Failure failure = status.failure();
    boolean inSight =
        state != TableState.DROPPED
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
