package io.bergwatch.signal.freshness;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.VisibleActivity;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Evaluation;
import io.bergwatch.signal.freshness.rhythm.Rhythm;
import java.time.Instant;

/** Explains a missed deadline: what the table has done instead, and where to look. */
record StaleTable(FreshnessRule rule, Rhythm rhythm, Evaluation at) {
  Assessment assess(Freshness freshness) {
    Activity activity = at.activity().orElseThrow();
    Instant deadline = requireNonNull(freshness.deadline());
    LastChange last = freshness.reading(rule.clock()).claimed();
    // The writer of a UniForm table commits to Delta, whether or not that gets converted.
    DeltaFacts.Log delta = VisibleActivity.hasLeftDelta(at.facts()) ? null : at.facts().deltaLog();
    Freshness written =
        delta == null || delta.activity().equals(activity)
            ? freshness
            : Freshness.judge(
                delta.activity(), null, rule, rhythm, at.deadlines().now(), at.seenAt());
    boolean onlyInDelta = delta != null && inTime(written.reading(rule.clock()));
    Finding finding =
        new Finding(
            IncidentKind.STALE,
            at.severity(deadline, rule.criticalAfter()),
            FreshnessMessages.lastChange(activity, rule.clock())
                + "; "
                + FreshnessMessages.expectation(rule.expectation(), rhythm),
            onlyInDelta ? conversionRemedy(requireNonNull(delta)) : writerRemedy(written),
            new FreshnessSignal.MissedDeadline(
                rule.clock(),
                last.bound(),
                last.time(),
                deadline,
                activity.maintenanceSince(),
                activity.emptySince()),
            deadline);
    return new Assessment.Unhealthy(finding, onlyInDelta ? IncidentKind.UNIFORM_LAG : null);
  }

  private static String conversionRemedy(DeltaFacts.Log delta) {
    return delta.uniformEnabled()
        ? "Delta has newer data that is not converted: look at the UniForm conversion."
        : "Delta has newer data, but UniForm was turned off: turn it on again, or move the table's readers to Delta.";
  }

  private String writerRemedy(Freshness written) {
    if (rule.clock() == FreshnessClock.LOAD && inTime(written.data())) {
      return "Rows are still being deleted, but none are added: look at the job that loads it.";
    }
    return inTime(written.commit())
        ? "Its writer still commits, but no rows: look at what feeds the job."
        : "Its writer has stopped committing: look at the job that loads it.";
  }

  /** Whether that clock meets the rule. If so, the table is evaluated again when that ends. */
  private boolean inTime(ClockReading clock) {
    return Freshness.deadline(rule.expectation(), rhythm, clock.countsFrom())
        .filter(at::passed)
        .isEmpty();
  }
}
