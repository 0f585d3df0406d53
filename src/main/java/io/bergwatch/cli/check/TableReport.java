package io.bergwatch.cli.check;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.model.incident.Cause;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.VisibleActivity;
import io.bergwatch.model.table.Warning;
import io.bergwatch.query.FreshnessReport;
import io.bergwatch.query.StatusView;
import io.bergwatch.query.UniformReport;
import io.bergwatch.query.upkeep.Advice;
import io.bergwatch.query.upkeep.Upkeep;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.eventtime.EventTimeReport;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.signal.freshness.FreshnessMessages;
import io.bergwatch.signal.freshness.FreshnessRule;
import io.bergwatch.signal.nulls.NullsReport;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code check --json}.
 *
 * @param findings all that is wrong, in a maintenance window too
 * @param unknownBecause why some signal cannot tell whether the table is healthy
 * @param schemaChanges oldest first
 * @param uniform null when the table has nothing to do with Delta
 * @param eventTime null unless a rule asks for it; so is {@code nulls}
 * @param causedBy the table upstream that explains why this one is stale
 * @param lineageNote what lineage shows of its findings, in words
 * @param upstream the tables that it reads directly, by the configuration; {@code downstream} read
 *     it
 * @param incidents those that the service would open on first seeing the table
 * @param rhythm what {@code max-age: auto} has learned; null under any other rule
 * @param contract null when no rule pins the schema
 * @param error null unless nothing of the table could be read
 */
@RecordBuilder
public record TableReport(
    TableName table,
    CheckState state,
    List<Finding> findings,
    @Nullable String unknownBecause,
    @Nullable String metadataLocation,
    @Nullable Integer formatVersion,
    @Nullable String currentSnapshotId,
    @Nullable FreshnessReport freshness,
    @Nullable IdleCommits sinceLastData,
    @Nullable String rhythm,
    List<PastChange> schemaChanges,
    @Nullable UniformReport uniform,
    @Nullable EventTimeReport eventTime,
    @Nullable NullsReport nulls,
    @Nullable Cause causedBy,
    @Nullable String lineageNote,
    List<TableName> upstream,
    List<TableName> downstream,
    @Nullable ContractReport contract,
    List<BrokenRule> incidents,
    List<Advice> upkeep,
    List<Warning> warnings,
    @Nullable Problem error) {

  /** A change of schema, with when it was made and what it means for readers. */
  public record PastChange(@JsonUnwrapped SchemaChange change, Instant at, String message) {}

  /** The commits that changed no rows, and so did not make the table fresher. */
  public record IdleCommits(int maintenanceCommits, int emptyCommits, String message) {}

  public record BrokenRule(IncidentKind kind, Severity severity, String summary) {}

  public static TableReport of(TableResult result, @Nullable Path contractFile) {
    ContractReport contract = contractFile == null ? null : ContractReport.of(contractFile, result);
    TableStatus status = result.status();
    IcebergFacts iceberg = status.iceberg();
    Instant now = result.poll().finishedAt();
    Failure failure = status.failure();
    return new TableReport(
        result.table(),
        CheckState.of(StatusView.after(result.poll()).state(status), contract),
        status.findings(),
        status.unknownBecause(),
        iceberg == null ? null : iceberg.maskedLocation(),
        iceberg == null ? null : iceberg.formatVersion(),
        iceberg == null ? null : iceberg.currentSnapshotId(),
        FreshnessReport.of(status, true, now),
        idleCommitsOf(result),
        result.learnedRhythm(),
        schemaChangesOf(result),
        UniformReport.of(status, true, result.details().pendingSchemaChanges(), now),
        EventTimeReport.of(status, result.details(), true, now),
        NullsReport.of(status, result.details()),
        null,
        null,
        List.of(),
        List.of(),
        contract,
        status.incidents().open().stream()
            .map(
                incident ->
                    new BrokenRule(incident.kind(), incident.severity(), incident.summary()))
            .toList(),
        Upkeep.advise(result.table(), status.facts(), now),
        Stream.concat(
                StatusView.warnings(status).stream(),
                result.rules().warnings().stream()
                    .filter(
                        warning ->
                            contract == null
                                || contract.error() == null
                                || !warning.code().equals("contract_unusable")))
            .toList(),
        failure == null || failure.partial() ? null : failure.problem());
  }

  private static @Nullable IdleCommits idleCommitsOf(TableResult result) {
    Policy policy = result.poll().policy();
    FreshnessClock clock = FreshnessRule.clockOf(policy);
    return Optional.ofNullable(result.status().facts())
        .flatMap(facts -> VisibleActivity.of(facts, Signals.scopeOf(policy)))
        .map(
            activity ->
                new IdleCommits(
                    activity.maintenanceSince(),
                    activity.emptySince(),
                    FreshnessMessages.lastChange(activity, clock)))
        .orElse(null);
  }

  private static List<PastChange> schemaChangesOf(TableResult result) {
    List<PastChange> changes = new ArrayList<>();
    for (Change change : result.changes()) {
      if (change instanceof Change.FieldChange made) {
        changes.add(new PastChange(made.field(), made.at(), made.message()));
      }
    }
    return changes;
  }
}
