package io.bergwatch.signal.schema;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.Key;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.SchemaVersion;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Evaluation;
import io.bergwatch.signal.KindDescription;
import io.bergwatch.signal.Signal;
import io.bergwatch.signal.TableGauge;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A schema has drifted when it differs from the accepted one in a way that breaks readers. */
public final class DriftSignal implements Signal<Schemas, Integer> {
  /**
   * The first few of {@code total} breaking changes from the accepted schema, or from the file
   * {@code contract}.
   */
  @JsonTypeName("breaking_changes")
  @SchemaName("Evidence.BreakingChanges")
  public record BreakingChanges(
      List<SchemaChange> changes,
      int total,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String contract)
      implements Evidence {
    @Override
    public boolean canBeAccepted() {
      return contract == null;
    }

    /** Or an operator could accept a broken column without having seen it. */
    @Override
    public boolean changeIsNews() {
      return true;
    }
  }

  /** How many breaking changes stand between the accepted schema and the current one. */
  public static final Key<Integer> BREAKING_CHANGES = new Key<>("breakingChanges", Integer.class);

  private static final int MAX_EVIDENCE = 10;

  private static final Definition<Schemas, Integer> DEFINITION =
      new Definition<>(
          new KindDescription(
              IncidentKind.SCHEMA_DRIFT,
              "Schema drift",
              "bad",
              "drift",
              "tables with schema drift",
              new KindDescription.Acceptance(
                  "Accept schema",
                  "The current schema becomes the baseline, and the incident resolves. Do this once the table's readers work with it.",
                  "The schema is accepted, and the incident resolved.")),
          new DriftSettings(),
          List.of(BreakingChanges.class),
          Schemas.KEY,
          BREAKING_CHANGES,
          List.of(
              TableGauge.verdict(
                  "schema_drift_breaking",
                  "1 while a breaking schema change is neither undone nor accepted.",
                  (count, unhealthy, now) -> count > 0)));

  @Override
  public Definition<Schemas, Integer> definition() {
    return DEFINITION;
  }

  /** What happened before the table was watched counts as accepted. */
  @Override
  public @Nullable Schemas update(@Nullable Schemas state, Observation observation, Evaluation at) {
    Schemas schemas = state;
    for (HistoryEntry entry : observation.history()) {
      if (entry instanceof SchemaVersion version) {
        schemas =
            schemas == null
                ? Schemas.accepting(version.schema())
                : at.firstSight()
                    ? schemas.acceptingNext(version.schema())
                    : schemas.advance(version.schema(), DriftRule.of(at.policy()));
      } else if (entry instanceof Change.Recreation && schemas != null) {
        schemas = schemas.retired();
      }
    }
    return schemas;
  }

  @Override
  public @Nullable Schemas changePolicy(@Nullable Schemas schemas, Policy before, Evaluation at) {
    return schemas == null ? null : schemas.under(DriftRule.of(at.policy()));
  }

  @Override
  public Schemas accept(@Nullable Schemas schemas, Evidence evidence, Instant at) {
    return requireNonNull(schemas).acceptingNext(schemas.current());
  }

  @Override
  public Integer measure(@Nullable Schemas schemas, @Nullable Integer previous, Evaluation at) {
    return breaking(schemas, at).size();
  }

  private static List<SchemaChange> breaking(@Nullable Schemas schemas, Evaluation at) {
    return schemas == null ? List.of() : schemas.breakingChanges(DriftRule.of(at.policy()));
  }

  @Override
  public Assessment evaluate(@Nullable Schemas schemas, @Nullable Integer count, Evaluation at) {
    List<SchemaChange> breaking = breaking(schemas, at);
    if (breaking.isEmpty()) {
      return DriftRule.of(at.policy()).enabled() ? Assessment.HEALTHY : Assessment.NOT_WATCHED;
    }
    Contract contract = DriftRule.of(at.policy()).contract();
    String file = contract == null ? null : contract.file();
    return new Assessment.Unhealthy(
        new Finding(
            IncidentKind.SCHEMA_DRIFT,
            at.policy().alerting().severity(),
            (file == null ? "" : "it breaks the contract " + file + ": ")
                + DriftMessages.summarize(breaking),
            file == null
                ? "Undo the change, or accept the schema once the table's readers cope with it."
                : "Undo the change, or change the contract.",
            new BreakingChanges(
                breaking.stream().limit(MAX_EVIDENCE).toList(), breaking.size(), file),
            since(breaking, at)));
  }

  /**
   * When the oldest of these changes was made. Each is dated by the last breaking change to its
   * field; if the table no longer keeps that one, by the oldest change that it does keep.
   */
  private static Instant since(List<SchemaChange> breaking, Evaluation at) {
    Map<Object, Instant> byPathOrId = new HashMap<>();
    for (Change change : at.otherChanges()) {
      if (change instanceof Change.FieldChange made && made.field().breaking()) {
        byPathOrId.put(made.field().path(), at.timeOf(made));
        Optional.ofNullable(made.field().fieldId())
            .ifPresent(id -> byPathOrId.put(id, at.timeOf(made)));
      }
    }
    Instant oldestKept =
        at.otherChanges().stream().findFirst().map(at::timeOf).orElse(at.deadlines().now());
    return breaking.stream()
        .map(
            change ->
                byPathOrId.getOrDefault(
                    change.fieldId(), byPathOrId.getOrDefault(change.path(), oldestKept)))
        .min(naturalOrder())
        .orElseThrow();
  }

  @Override
  public String describe(Finding finding, TableStatus table, Instant now) {
    return finding.evidence() instanceof BreakingChanges found && found.contract() == null
        ? DriftMessages.inBrief(found.changes(), found.total())
        : finding.summary();
  }
}
