package io.bergwatch.signal.uniform;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Evaluation;
import io.bergwatch.signal.KindDescription;
import io.bergwatch.signal.Signal;
import io.bergwatch.signal.TableGauge;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** UniForm lags when Iceberg readers have missed Delta's changes to rows or schema for too long. */
public final class UniformSignal implements Signal<Void, UniformLag> {
  @JsonTypeName("conversion_lag")
  @SchemaName("Evidence.ConversionLag")
  public record ConversionLag(
      long deltaVersion,
      @Nullable Long convertedDeltaVersion,
      long lagVersions,
      Instant affectedSince)
      implements Evidence {}

  private static final Definition<Void, UniformLag> DEFINITION =
      new Definition<>(
          new KindDescription(
              IncidentKind.UNIFORM_LAG,
              "UniForm lag",
              "warn",
              "lag",
              "tables with UniForm lag",
              null),
          new UniformSettings(),
          List.of(ConversionLag.class),
          null,
          UniformLag.KEY,
          List.of(
              TableGauge.verdict(
                  "uniform_lag_exceeded",
                  "1 while UniForm conversion is so far behind that an incident is open.",
                  (lag, unhealthy, now) ->
                      (unhealthy || lag.versions() != null) ? unhealthy : null),
              TableGauge.measure(
                  "uniform_lag_versions",
                  "Delta versions that are not converted to Iceberg.",
                  (lag, now) -> lag.versions()),
              TableGauge.measure(
                  "uniform_lag_seconds",
                  "Age of the oldest Delta commit that is not converted.",
                  (lag, now) -> lag.age(now).orElse(null))));

  @Override
  public Definition<Void, UniformLag> definition() {
    return DEFINITION;
  }

  @Override
  public ReadScope extend(ReadScope scope, Policy policy) {
    UniformRule rule = UniformRule.of(policy);
    return scope.withDeltaLog(rule.deltaLog()).withWatchesDelta(rule.enabled());
  }

  @Override
  public @Nullable UniformLag measure(
      @Nullable Void none, @Nullable UniformLag previous, Evaluation at) {
    DeltaFacts delta = at.facts().delta();
    return delta == null ? null : UniformLag.measure(delta, previous, at.seenAt());
  }

  @Override
  public Assessment evaluate(@Nullable Void none, @Nullable UniformLag lag, Evaluation at) {
    UniformRule rule = UniformRule.of(at.policy());
    if (lag == null || !rule.enabled() || lag.state() == UniformState.OFF) {
      return Assessment.NOT_WATCHED;
    }
    Instant deadline = lag.deadline(rule).orElse(null);
    if (deadline == null) {
      return lag.state() == UniformState.UNKNOWN
          ? new Assessment.Unknown(lag.describe())
          : Assessment.HEALTHY;
    }
    if (!at.passed(deadline) && !lag.exceedsVersions(rule)) {
      // Within its own limit, the lag counts only when it is the reason why the table is stale.
      if (!(at.assessments().get(IncidentKind.STALE) instanceof Assessment.Unhealthy stale)) {
        return Assessment.HEALTHY;
      }
      if (!IncidentKind.UNIFORM_LAG.equals(stale.cause())) {
        return Assessment.SUPERSEDED;
      }
    }
    Instant since = requireNonNull(lag.affectedSince());
    return new Assessment.Unhealthy(
        new Finding(
            IncidentKind.UNIFORM_LAG,
            at.severity(deadline, rule.criticalAfter()),
            lag.describe()
                + ". Commit through the catalog, or on Databricks run MSCK REPAIR TABLE with SYNC METADATA",
            null,
            new ConversionLag(
                requireNonNull(lag.deltaVersion()),
                lag.convertedVersion(),
                requireNonNull(lag.versions()),
                since),
            since));
  }

  @Override
  public String describe(Finding finding, TableStatus table, Instant now) {
    return finding.evidence() instanceof ConversionLag lag && lag.convertedDeltaVersion() != null
        ? "Iceberg readers have been behind Delta for %s, now by %s"
            .formatted(
                Text.since(lag.affectedSince(), now), Text.count(lag.lagVersions(), "version"))
        : finding.summary();
  }
}
