package io.bergwatch.signal.nulls;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.Key;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.manifest.ManifestFacts;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Evaluation;
import io.bergwatch.signal.KindDescription;
import io.bergwatch.signal.ManifestView;
import io.bergwatch.signal.Signal;
import io.bergwatch.signal.TableGauge;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds columns that arrive with too many nulls. */
public final class NullsSignal implements Signal<NullHistory, NullsSignal.Measurement> {
  @JsonTypeName("null_columns")
  @SchemaName("Evidence.NullColumns")
  public record NullColumns(List<NullColumn> columns) implements Evidence {
    @Override
    public boolean isNewsSince(Evidence earlier) {
      return !(earlier instanceof NullColumns before) || !before.fieldIds().containsAll(fieldIds());
    }

    private Set<Integer> fieldIds() {
      return columns.stream().map(NullColumn::fieldId).collect(toSet());
    }
  }

  /** A column's nulls among the rows of the newest load, or of the last few if they are small. */
  @SchemaName("Evidence.NullColumn")
  public record NullColumn(int fieldId, String path, long nulls, long rows) {}

  /**
   * What the last read found.
   *
   * @param columns how many have too many nulls; null if that is unknown
   */
  record Measurement(@Nullable Integer columns, @Nullable String unknownBecause) {
    static final Key<Measurement> KEY = new Key<>("nulls", Measurement.class);
  }

  public static final IncidentKind KIND = new IncidentKind("nulls");

  private static final Definition<NullHistory, Measurement> DEFINITION =
      new Definition<>(
          new KindDescription(
              KIND,
              "Null columns",
              "warn",
              "null",
              "tables with null columns",
              new KindDescription.Acceptance(
                  "Accept nulls",
                  "These columns may be null from now on, and the incident resolves.",
                  "The nulls are accepted, and the incident resolved.")),
          new NullsSettings(),
          List.of(NullColumns.class),
          NullHistory.KEY,
          Measurement.KEY,
          List.of(
              TableGauge.verdict(
                  "table_null_columns",
                  "Columns with too many nulls in the newest load.",
                  (found, unhealthy, now) -> found.columns()),
              TableGauge.measure(
                  "table_nulls_unknown",
                  "1 while the manifests cannot show the nulls in the newest load.",
                  (found, now) -> found.columns() == null)));

  @Override
  public Definition<NullHistory, Measurement> definition() {
    return DEFINITION;
  }

  @Override
  public ReadScope extend(ReadScope scope, Policy policy) {
    return policy.rule(NullsRule.KEY) == null
        ? scope
        : scope.withManifestQuery(query -> query.withNullCounts(true));
  }

  /** The field ids of a new table mean other columns. */
  @Override
  public @Nullable NullHistory update(
      @Nullable NullHistory history, Observation observation, Evaluation at) {
    return observation.history().stream().anyMatch(Change.Recreation.class::isInstance)
        ? null
        : history;
  }

  @Override
  public @Nullable NullHistory update(
      @Nullable NullHistory history, ManifestScan scan, Evaluation at) {
    NullsRule rule = at.policy().rule(NullsRule.KEY);
    ManifestFacts facts = requireNonNull(scan.facts());
    if (rule == null || facts.loadsProblem() != null) {
      return history;
    }
    return requireNonNullElse(history, NullHistory.NONE)
        .after(scan.loads(), facts.committedAt())
        .judged(rule.select(facts.columns()).keySet(), rule);
  }

  @Override
  public @Nullable NullHistory changePolicy(
      @Nullable NullHistory history, Policy before, Evaluation at) {
    NullsRule rule = at.policy().rule(NullsRule.KEY);
    if (rule == null || history == null || !before.branch().equals(at.policy().branch())) {
      return null;
    }
    return at.manifests()
        .map(manifests -> history.judged(rule.select(manifests.facts().columns()).keySet(), rule))
        .orElse(history);
  }

  @Override
  public @Nullable NullHistory accept(
      @Nullable NullHistory history, Evidence evidence, Instant at) {
    return history != null && evidence instanceof NullColumns nulls
        ? history.accepting(nulls.fieldIds())
        : history;
  }

  @Override
  public @Nullable Measurement measure(
      @Nullable NullHistory history, @Nullable Measurement previous, Evaluation at) {
    Assessment found = evaluate(history, null, at);
    if (found instanceof Assessment.Unhealthy unhealthy) {
      return new Measurement(((NullColumns) unhealthy.finding().evidence()).columns().size(), null);
    }
    if (found instanceof Assessment.Unknown unknown) {
      return new Measurement(null, unknown.reason());
    }
    return found.equals(Assessment.HEALTHY) ? new Measurement(0, null) : null;
  }

  @Override
  public Assessment evaluate(
      @Nullable NullHistory history, @Nullable Measurement measurement, Evaluation at) {
    NullsRule rule = at.policy().rule(NullsRule.KEY);
    if (rule == null) {
      return Assessment.NOT_WATCHED;
    }
    return at.manifests()
        .map(
            manifests ->
                new NullCheck(
                        rule, requireNonNullElse(history, NullHistory.NONE), manifests.facts())
                    .assess(at.policy().alerting().severity()))
        .orElse(ManifestView.STILL_READING);
  }
}
