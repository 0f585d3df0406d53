package io.bergwatch.engine;

import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.incident.Transition.Step;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Deadlines;
import io.bergwatch.signal.IncidentKinds;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Opens, updates and resolves the incidents of one table or catalog. Time is an argument. */
final class IncidentLifeCycle {
  /** The incidents that are open afterwards, and the steps that led there. */
  record Result(OpenIncidents incidents, List<Transition> transitions) {}

  private final Map<IncidentKind, Incident> open = new TreeMap<>(IncidentKinds.ORDER);
  private final Map<IncidentKind, Instant> goneSince = new TreeMap<>(IncidentKinds.ORDER);
  private final List<Transition> transitions = new ArrayList<>();
  private boolean withheld;

  private IncidentLifeCycle(OpenIncidents before) {
    before.open().forEach(incident -> open.put(incident.kind(), incident));
    goneSince.putAll(before.goneSince());
  }

  /** Applies what a read found. The times at which an incident falls due go to the deadlines. */
  static Result apply(
      OpenIncidents before,
      IncidentSubject subject,
      Map<IncidentKind, Assessment> assessments,
      Deadlines deadlines) {
    IncidentLifeCycle lifeCycle = new IncidentLifeCycle(before);
    Set<IncidentKind> kinds = new TreeSet<>(IncidentKinds.ORDER);
    kinds.addAll(assessments.keySet());
    kinds.addAll(lifeCycle.open.keySet());
    kinds.forEach(kind -> lifeCycle.apply(kind, assessments.get(kind), subject, deadlines));
    return lifeCycle.result();
  }

  /** Applies what an operator did to one of the open incidents. */
  static Result act(OpenIncidents before, Incident incident, Action action) {
    IncidentLifeCycle lifeCycle = new IncidentLifeCycle(before);
    lifeCycle.withheld = before.withheld();
    lifeCycle.addStep(IncidentChanges.act(incident, action));
    return lifeCycle.result();
  }

  private void apply(
      IncidentKind kind,
      @Nullable Assessment assessment,
      IncidentSubject subject,
      Deadlines deadlines) {
    Incident incident = open.get(kind);
    if (assessment instanceof Assessment.Absent absent) {
      if (incident != null) {
        resolve(incident, absent.resolution(), subject.alerting().holdDown(), deadlines);
      }
      return;
    }
    goneSince.remove(kind);
    Finding finding = assessment instanceof Assessment.Unhealthy found ? found.finding() : null;
    if (incident == null && finding == null) {
      return;
    }
    Instant now = deadlines.now();
    if (subject.quietUntil(now).filter(end -> !deadlines.passed(end)).isPresent()) {
      withheld = true;
      if (incident != null && finding != null) {
        recordNewEvidence(incident, IncidentChanges.describe(incident, finding), now);
      }
    } else if (incident != null) {
      update(incident, finding, subject.alerting(), deadlines);
    } else if (finding != null) {
      addStep(Transition.opening(now, IncidentChanges.open(subject, finding, now)));
    }
  }

  private void resolve(
      Incident incident, Incident.Resolution why, Duration holdDown, Deadlines deadlines) {
    Instant now = deadlines.now();
    Instant gone = goneSince.computeIfAbsent(incident.kind(), kind -> now);
    if (!why.equals(Incident.Resolution.RECOVERED)
        || holdDown.isZero()
        || deadlines.passed(gone.plus(holdDown))) {
      addStep(IncidentChanges.resolve(incident, why, now));
    }
  }

  private void update(
      Incident incident, @Nullable Finding finding, Alerting alerting, Deadlines deadlines) {
    Incident next = finding == null ? incident : IncidentChanges.describe(incident, finding);
    if (incident.snoozedUntil() != null && !deadlines.passed(incident.snoozedUntil())) {
      open.put(incident.kind(), next);
      recordNewEvidence(incident, next, deadlines.now());
      return;
    }
    Severity severity = finding == null ? incident.severity() : finding.severity();
    Incident updated =
        IncidentChanges.route(next, alerting).withSeverity(severity).withSnoozedUntil(null);
    if (!incident.routing().equals(updated.routing()) || hasNewEvidence(incident, updated)) {
      addStep(IncidentChanges.step(Step.UPDATED, incident, updated, deadlines.now()));
    } else {
      open.put(incident.kind(), updated);
    }
  }

  /**
   * New evidence raises the sequence even in a quiet time, so that nobody accepts it unseen. In a
   * snooze it is not sent, since the end of the snooze will be; the end of a window is not.
   */
  private void recordNewEvidence(Incident incident, Incident next, Instant now) {
    if (hasNewEvidence(incident, next)) {
      Transition step = IncidentChanges.step(Step.UPDATED, incident, next, now);
      if (incident.snoozedUntil() == null) {
        addStep(step);
      } else {
        open.put(incident.kind(), step.incident());
      }
    }
  }

  private static boolean hasNewEvidence(Incident before, Incident after) {
    return after.evidence().changeIsNews() && !before.evidence().equals(after.evidence());
  }

  private void addStep(Transition transition) {
    transitions.add(transition);
    Incident incident = transition.incident();
    if (transition.step() == Step.RESOLVED) {
      open.remove(incident.kind());
      goneSince.remove(incident.kind());
    } else {
      open.put(incident.kind(), incident);
    }
  }

  private Result result() {
    OpenIncidents incidents =
        open.isEmpty() && !withheld
            ? OpenIncidents.NONE
            : new OpenIncidents(List.copyOf(open.values()), goneSince, withheld);
    return new Result(incidents, transitions);
  }
}
