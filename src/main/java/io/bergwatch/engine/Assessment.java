package io.bergwatch.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.status.Signals;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.VisibleActivity;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.FreshnessMessages;
import io.bergwatch.signal.freshness.FreshnessRule;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.signal.freshness.rhythm.Rhythm;
import io.bergwatch.signal.schema.DriftMessages;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.uniform.UniformLag;
import io.bergwatch.signal.uniform.UniformRule;
import io.bergwatch.signal.uniform.UniformState;
import io.bergwatch.signal.volume.Volume;
import io.bergwatch.signal.volume.VolumeRule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out the three signals from a whole, successful read, and what they find. */
final class Assessment {
  private static final int MOST_EVIDENCE = 10;

  private final TableStateBuilder table;
  private final Policy policy;
  private final TableFacts facts;
  private final Poll poll;
  private final Findings findings;
  private final Rhythm rhythm;

  Assessment(TableStateBuilder table, TableFacts facts, Poll poll, Findings findings) {
    this.table = table;
    this.policy = poll.policy();
    this.facts = facts;
    this.poll = poll;
    this.findings = findings;
    this.rhythm =
        policy
            .auto()
            .map(auto -> Rhythm.learn(table.habits.arrivals(), auto))
            .orElse(Rhythm.Unknown.NO_LOADS);
  }

  Signals signals() {
    Signals before = requireNonNullElse(table.signals, new Signals(null, null, 0));
    Activity activity = VisibleActivity.of(facts, policy.uniform()).orElse(null);
    Freshness freshness = activity == null ? null : judge(activity, before.freshness());
    UniformLag lag =
        facts.delta() == null
            ? null
            : UniformLag.measure(facts.delta(), before.uniform(), poll.finishedAt());
    boolean lagMakesStale = freshness != null && lag != null && staleOnlyByLag(freshness, lag);
    if (lagMakesStale) {
      findings.put(IncidentKind.STALE, Finding.SUPERSEDED);
    } else if (activity != null) {
      findStaleness(activity, requireNonNull(freshness));
    }
    boolean stale = freshness != null && freshness.verdict() == Verdict.STALE;
    findLag(lag, lagMakesStale, stale);
    findVolume(stale);
    return new Signals(freshness, lag, findDrift());
  }

  private Freshness judge(Activity activity, @Nullable Freshness previous) {
    return Freshness.judge(
        activity, previous, policy.freshness(), rhythm, poll.startedAt(), poll.finishedAt());
  }

  /** Delta has the data in time and Iceberg lacks it: one cause, so one incident. */
  private boolean staleOnlyByLag(Freshness visible, UniformLag lag) {
    if (visible.verdict() != Verdict.STALE || lag.deadline(policy.uniform()).isEmpty()) {
      return false;
    }
    Freshness inDelta = judge(requireNonNull(requireNonNull(facts.delta()).log()).activity(), null);
    return inDelta.deadline() == null || !findings.passed(inDelta.deadline());
  }

  private void findStaleness(Activity activity, Freshness freshness) {
    FreshnessRule rule = policy.freshness();
    Instant deadline = freshness.deadline();
    if (rule == null) {
      findings.put(IncidentKind.STALE, Finding.UNWATCHED);
    } else if (deadline != null && findings.passed(deadline)) {
      LastChange last = freshness.tick(rule.clock()).claimed();
      findings.put(
          IncidentKind.STALE,
          new Finding.Present(
              severity(deadline, rule.criticalAfter()),
              FreshnessMessages.lastChange(activity, rule.clock())
                  + "; "
                  + FreshnessMessages.expectation(rule.expectation(), rhythm),
              new Evidence.MissedDeadline(
                  rule.clock(),
                  last.bound(),
                  last.time(),
                  deadline,
                  activity.maintenanceSince(),
                  activity.emptySince()),
              deadline));
    } else if (freshness.verdict() == Verdict.FRESH) {
      findings.put(IncidentKind.STALE, Finding.RECOVERED);
    } else if (freshness.stillLearning()) {
      // No later read could end the incident of an earlier rule or rhythm until this one is known.
      findings.put(IncidentKind.STALE, Finding.UNWATCHED);
    }
  }

  private void findLag(@Nullable UniformLag lag, boolean makesStale, boolean stale) {
    UniformRule rule = policy.uniform();
    if (lag == null || !rule.enabled() || lag.state() == UniformState.OFF) {
      findings.put(IncidentKind.UNIFORM_LAG, Finding.UNWATCHED);
      return;
    }
    Instant deadline = lag.deadline(rule).orElse(null);
    if (deadline != null
        && (findings.passed(deadline) || lag.exceedsVersions(rule) || makesStale)) {
      Instant since = requireNonNull(lag.affectedSince());
      findings.put(
          IncidentKind.UNIFORM_LAG,
          new Finding.Present(
              severity(deadline, rule.criticalAfter()),
              lag.describe()
                  + ". Commit through the catalog, or on Databricks run MSCK REPAIR TABLE with SYNC METADATA",
              new Evidence.ConversionLag(
                  requireNonNull(lag.deltaVersion()),
                  lag.convertedVersion(),
                  requireNonNull(lag.versions()),
                  since),
              since));
    } else if (deadline != null && stale) {
      // Still behind, though within its limit, and by now the data is late in Delta too.
      findings.put(IncidentKind.UNIFORM_LAG, Finding.SUPERSEDED);
    } else if (lag.state() != UniformState.UNKNOWN) {
      findings.put(IncidentKind.UNIFORM_LAG, Finding.RECOVERED);
    }
  }

  private int findDrift() {
    DriftRule rule = policy.drift();
    table.schemas = table.schemas == null ? null : table.schemas.under(rule);
    List<SchemaChange> breaking =
        table.schemas == null ? List.of() : table.schemas.breakingChanges(rule);
    if (breaking.isEmpty()) {
      findings.put(
          IncidentKind.SCHEMA_DRIFT, rule.enabled() ? Finding.RECOVERED : Finding.UNWATCHED);
    } else {
      findings.put(
          IncidentKind.SCHEMA_DRIFT,
          new Finding.Present(
              policy.alerting().severity(),
              DriftMessages.summarize(breaking),
              new Evidence.BreakingChanges(
                  breaking.stream().limit(MOST_EVIDENCE).toList(), breaking.size()),
              poll.startedAt()));
    }
    return breaking.size();
  }

  private void findVolume(boolean stale) {
    VolumeRule rule = policy.volume();
    Volume volume = table.habits.volume();
    findings.put(
        IncidentKind.VOLUME,
        rule == null || volume == null
            ? Finding.UNWATCHED
            : volume.find(rule, policy.alerting().severity(), stale, findings));
  }

  private Severity severity(Instant deadline, @Nullable Duration criticalAfter) {
    if (criticalAfter == null) {
      return policy.alerting().severity();
    }
    return findings.passed(deadline.plus(criticalAfter)) ? Severity.CRITICAL : Severity.WARNING;
  }
}
