package io.bergwatch.cli.check;

import static java.util.Objects.requireNonNull;

import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.Signals;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.VisibleActivity;
import io.bergwatch.model.table.Warning;
import io.bergwatch.query.upkeep.Advice;
import io.bergwatch.query.upkeep.Upkeep;
import io.bergwatch.query.view.FreshnessReport;
import io.bergwatch.query.view.UniformReport;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.signal.freshness.FreshnessMessages;
import io.bergwatch.signal.uniform.UniformLag;
import io.bergwatch.support.secret.Secrets;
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
 * @param schemaChanges oldest first
 * @param uniform null when the table has nothing to do with Delta
 * @param incidents those that the service would open on first seeing the table
 * @param rhythm what {@code max-age: auto} has learned; null under any other rule
 * @param contract null when no rule pins the schema
 * @param error null unless nothing of the table could be read
 */
public record TableReport(
    TableName table,
    CheckState state,
    @Nullable String metadataLocation,
    @Nullable Integer formatVersion,
    @Nullable String currentSnapshotId,
    @Nullable FreshnessReport freshness,
    @Nullable Idling sinceLastData,
    @Nullable String rhythm,
    List<PastChange> schemaChanges,
    @Nullable UniformReport uniform,
    @Nullable ContractReport contract,
    List<BrokenRule> incidents,
    List<Advice> upkeep,
    List<Warning> warnings,
    @Nullable Problem error) {

  /** A change of schema, with when it was made and what it means for readers. */
  public record PastChange(
      SchemaChange.Kind kind,
      @Nullable Integer fieldId,
      String path,
      @Nullable String from,
      @Nullable String to,
      boolean breaking,
      Instant at,
      String message) {}

  /** The commits that changed no rows, and so did not make the table fresher. */
  public record Idling(int maintenanceCommits, int emptyCommits, String message) {}

  public record BrokenRule(IncidentKind kind, Severity severity, String summary) {}

  public static TableReport of(TableResult look, @Nullable Path contractFile) {
    ContractReport contract = contractFile == null ? null : ContractReport.of(contractFile, look);
    TableStatus status = look.status();
    IcebergFacts iceberg = status.facts() == null ? null : status.facts().iceberg();
    Failure failure = status.failure();
    return new TableReport(
        look.table(),
        CheckState.of(status, contract),
        iceberg == null ? null : Secrets.redact(iceberg.metadataLocation()),
        iceberg == null ? null : iceberg.formatVersion(),
        iceberg == null ? null : iceberg.currentSnapshotId(),
        freshnessOf(look),
        idlingOf(look),
        rhythmOf(look),
        schemaChangesOf(look),
        uniformOf(look),
        contract,
        status.incidents().open().stream()
            .map(
                incident ->
                    new BrokenRule(incident.kind(), incident.severity(), incident.summary()))
            .toList(),
        Upkeep.advise(look.table(), status.facts(), look.poll().finishedAt()),
        status.warnings(),
        failure == null || failure.partial() ? null : failure.problem());
  }

  TableReport with(Advice advice) {
    List<Advice> all = Stream.concat(upkeep.stream(), Stream.of(advice)).toList();
    return new TableReport(
        table,
        state,
        metadataLocation,
        formatVersion,
        currentSnapshotId,
        freshness,
        sinceLastData,
        rhythm,
        schemaChanges,
        uniform,
        contract,
        incidents,
        all,
        warnings,
        error);
  }

  private static @Nullable String rhythmOf(TableResult look) {
    return look.observation() == null || look.poll().policy().auto().isEmpty()
        ? null
        : look.details().rhythm().describe();
  }

  private static @Nullable FreshnessReport freshnessOf(TableResult look) {
    return Optional.ofNullable(look.status().signals())
        .map(Signals::freshness)
        .map(freshness -> FreshnessReport.of(freshness, look.poll().finishedAt()))
        .orElse(null);
  }

  private static @Nullable Idling idlingOf(TableResult look) {
    Policy policy = look.poll().policy();
    FreshnessClock clock =
        policy.freshness() == null ? FreshnessClock.DATA : policy.freshness().clock();
    return Optional.ofNullable(look.status().facts())
        .flatMap(facts -> VisibleActivity.of(facts, policy.uniform()))
        .map(
            activity ->
                new Idling(
                    activity.maintenanceSince(),
                    activity.emptySince(),
                    FreshnessMessages.lastChange(activity, clock)))
        .orElse(null);
  }

  private static List<PastChange> schemaChangesOf(TableResult look) {
    List<PastChange> changes = new ArrayList<>();
    for (Change change : look.changes()) {
      if (change instanceof Change.FieldChange made) {
        SchemaChange field = made.field();
        changes.add(
            new PastChange(
                field.kind(),
                field.fieldId(),
                field.path(),
                field.from(),
                field.to(),
                field.breaking(),
                made.at(),
                made.message()));
      }
    }
    return changes;
  }

  private static @Nullable UniformReport uniformOf(TableResult look) {
    Signals signals = look.status().signals();
    UniformLag lag = signals == null ? null : signals.uniform();
    if (lag == null) {
      return null;
    }
    DeltaFacts delta = requireNonNull(requireNonNull(look.status().facts()).delta());
    return UniformReport.of(
        lag, delta, look.details().pendingSchemaChanges(), look.poll().finishedAt());
  }
}
