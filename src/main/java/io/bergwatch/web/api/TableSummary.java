package io.bergwatch.web.api;

import io.bergwatch.config.TableRules;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.Snoozes;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.Warning;
import io.bergwatch.query.FreshnessReport;
import io.bergwatch.query.StateText;
import io.bergwatch.query.StatusView;
import io.bergwatch.query.TableState;
import io.bergwatch.query.UniformReport;
import io.bergwatch.signal.eventtime.EventTimeReport;
import io.bergwatch.signal.nulls.NullsReport;
import io.bergwatch.signal.schema.DriftSignal;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table in a list. Fields shared with {@code check --json} have the same names.
 *
 * @param summary the verdict, in a sentence
 * @param findings all problems, even those whose incident a snooze or a window suppresses
 * @param breakingChanges the number between the accepted schema and the current one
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
    List<Finding> findings,
    @Nullable String metadataLocation,
    @Nullable Integer formatVersion,
    @Nullable String currentSnapshotId,
    @Nullable FreshnessReport freshness,
    @Nullable UniformReport uniform,
    @Nullable EventTimeReport eventTime,
    @Nullable NullsReport nulls,
    @Nullable Integer breakingChanges,
    List<String> openIncidents,
    @Nullable Instant snoozedUntil,
    List<Warning> warnings,
    @Nullable Problem error) {

  static TableSummary of(
      TableStatus status,
      StatusView view,
      Snoozes snoozes,
      TableRules rules,
      @Nullable TableDetails details) {
    Failure failure = view.failure(status);
    boolean current =
        status.droppedAt() == null
            && view.observed(status)
            && (failure == null || failure.partial());
    IcebergFacts iceberg = status.iceberg();
    return new TableSummary(
        status.table(),
        status.table().catalog(),
        status.table().namespaceText(),
        status.team(),
        view.state(status),
        StateText.of(status, view).summary(),
        status.findings(),
        iceberg == null ? null : iceberg.maskedLocation(),
        iceberg == null ? null : iceberg.formatVersion(),
        iceberg == null ? null : iceberg.currentSnapshotId(),
        FreshnessReport.of(status, current, view.now()),
        UniformReport.of(
            status, current, details == null ? null : details.pendingSchemaChanges(), view.now()),
        EventTimeReport.of(status, details, current, view.now()),
        NullsReport.of(status, details),
        status.measurement(DriftSignal.BREAKING_CHANGES),
        status.incidents().open().stream().map(Incident::id).toList(),
        snoozes.until(status.table(), view.now()),
        Stream.concat(StatusView.warnings(status).stream(), rules.warnings().stream()).toList(),
        failure == null ? null : failure.problem());
  }
}
