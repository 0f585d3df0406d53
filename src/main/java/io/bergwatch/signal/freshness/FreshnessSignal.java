package io.bergwatch.signal.freshness;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.Key;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Evaluation;
import io.bergwatch.signal.KindDescription;
import io.bergwatch.signal.Signal;
import io.bergwatch.signal.freshness.rhythm.Arrivals;
import io.bergwatch.signal.freshness.rhythm.Rhythm;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table is stale when it has not changed in time. The state is when it got data in the past. */
public final class FreshnessSignal implements Signal<Arrivals, Freshness> {
  /** {@code lastChange} is by the rule's clock, and null if there never was one. */
  @JsonTypeName("missed_deadline")
  @SchemaName("Evidence.MissedDeadline")
  public record MissedDeadline(
      FreshnessClock clock,
      LastChange.Bound bound,
      @Nullable Instant lastChange,
      Instant deadline,
      int maintenanceCommitsSince,
      int emptyCommitsSince)
      implements Evidence {}

  public static final Key<Arrivals> ARRIVALS = new Key<>("arrivals", Arrivals.class);

  /** When the table gets data, whether or not its rule says {@code max-age: auto}. */
  public static Rhythm rhythmOf(TableDetails details) {
    return Rhythm.learn(
        requireNonNullElse(details.state(ARRIVALS), Arrivals.NONE),
        FreshnessRule.auto(details.policy()).orElse(Expectation.Auto.DEFAULT));
  }

  private static final Definition<Arrivals, Freshness> DEFINITION =
      new Definition<>(
          new KindDescription(IncidentKind.STALE, "Stale", "bad", "stale", "stale tables", null),
          new FreshnessSettings(),
          List.of(MissedDeadline.class),
          ARRIVALS,
          Freshness.KEY,
          FreshnessGauges.ALL);

  @Override
  public Definition<Arrivals, Freshness> definition() {
    return DEFINITION;
  }

  @Override
  public ReadScope extend(ReadScope scope, Policy policy) {
    return FreshnessRule.auto(policy).isPresent() ? scope.forLearning() : scope;
  }

  @Override
  public Arrivals update(@Nullable Arrivals arrivals, Observation observation, Evaluation at) {
    return requireNonNullElse(arrivals, Arrivals.NONE).with(loadTimes(observation.history(), at));
  }

  @Override
  public @Nullable Arrivals changePolicy(
      @Nullable Arrivals arrivals, Policy before, Evaluation at) {
    if (!before.branch().equals(at.policy().branch())) {
      return Arrivals.NONE;
    }
    boolean sameClock = FreshnessRule.clockOf(before) == FreshnessRule.clockOf(at.policy());
    return sameClock ? arrivals : Arrivals.NONE.with(loadTimes(at.commits(), at));
  }

  private static List<Instant> loadTimes(List<? extends HistoryEntry> history, Evaluation at) {
    FreshnessClock clock = FreshnessRule.clockOf(at.policy());
    return clock.commitsIn(history, at.sourceLog() != null).map(at::timeOf).toList();
  }

  @Override
  public @Nullable Freshness measure(
      @Nullable Arrivals arrivals, @Nullable Freshness previous, Evaluation at) {
    Activity activity = at.activity().orElse(null);
    if (activity == null) {
      return null;
    }
    FreshnessRule rule = at.policy().rule(FreshnessRule.KEY);
    Rhythm rhythm = rhythm(arrivals, at);
    Freshness freshness =
        Freshness.judge(activity, previous, rule, rhythm, at.deadlines().now(), at.seenAt());
    boolean onlyDeletes =
        rule != null
            && rule.clock() == FreshnessClock.DATA
            && freshness.verdict() == Verdict.FRESH
            && freshness.load() != null
            && Freshness.deadline(rule.expectation(), rhythm, freshness.load().countsFrom())
                .filter(at::passed)
                .isPresent();
    return freshness.withOnlyDeletes(onlyDeletes);
  }

  private static Rhythm rhythm(@Nullable Arrivals arrivals, Evaluation at) {
    return FreshnessRule.auto(at.policy())
        .map(auto -> Rhythm.learn(requireNonNullElse(arrivals, Arrivals.NONE), auto))
        .orElse(Rhythm.Unknown.NO_LOADS);
  }

  @Override
  public Assessment evaluate(
      @Nullable Arrivals arrivals, @Nullable Freshness freshness, Evaluation at) {
    FreshnessRule rule = at.policy().rule(FreshnessRule.KEY);
    if (freshness == null) {
      return new Assessment.Unknown("when its data last changed is not known");
    }
    if (rule == null || freshness.stillLearning()) {
      // While the rhythm is being learned, no read could end the incident of an earlier rule.
      return Assessment.NOT_WATCHED;
    }
    if (freshness.deadline() != null && at.passed(freshness.deadline())) {
      return new StaleTable(rule, rhythm(arrivals, at), at).assess(freshness);
    }
    return freshness.verdict() == Verdict.FRESH
        ? Assessment.HEALTHY
        : new Assessment.Unknown("the history that could prove it fresh is gone");
  }

  @Override
  public String describe(Finding finding, TableStatus table, Instant now) {
    Freshness freshness = table.measurement(Freshness.KEY);
    return freshness != null && finding.evidence() instanceof MissedDeadline missed
        ? FreshnessMessages.overdue(freshness, missed, now)
        : finding.summary();
  }
}
