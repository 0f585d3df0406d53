package io.bergwatch.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.incident.Transition.Step;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Deadlines;
import io.bergwatch.signal.IncidentKinds;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  /** The same, but the incidents of kinds with no assessment are not looked at. */
  static Result applyOnly(
      OpenIncidents before,
      IncidentSubject subject,
      Map<IncidentKind, Assessment> assessments,
      Deadlines deadlines) {
    IncidentLifeCycle lifeCycle = new IncidentLifeCycle(before);
    lifeCycle.withheld = before.withheld();
    assessments.keySet().stream()
        .sorted(IncidentKinds.ORDER)
        .forEach(kind -> lifeCycle.apply(kind, assessments.get(kind), subject, deadlines));
    return lifeCycle.result();
  }

  /** Applies what an operator did to one of the open incidents. */
  static Result act(OpenIncidents before, Incident incident, Action action, Alerting alerting) {
    IncidentLifeCycle lifeCycle = new IncidentLifeCycle(before);
    lifeCycle.withheld = before.withheld();
    Incident next = IncidentChanges.record(incident, action);
    Instant at = action.at();
    switch (action.kind()) {
      case ACKNOWLEDGE ->
          lifeCycle.addStep(
              IncidentChanges.step(
                  Step.ACKNOWLEDGED, incident, next.withAcknowledgedAt(at), at, null));
      case SNOOZE -> lifeCycle.snooze(incident, IncidentChanges.snooze(next, action), at);
      case ACCEPT ->
          lifeCycle.addStep(
              IncidentChanges.resolve(next, Incident.Resolution.ACCEPTED, alerting, at));
    }
    return lifeCycle.result();
  }

  /** Receivers hear of a snooze only if it changes how long the incident is held. */
  private void snooze(Incident before, Incident after, Instant at) {
    if (Objects.equals(before.snoozedUntil(), after.snoozedUntil())) {
      open.put(after.kind(), after);
    } else {
      addStep(IncidentChanges.update(before, after, at));
    }
  }

  private void apply(
      IncidentKind kind,
      @Nullable Assessment assessment,
      IncidentSubject subject,
      Deadlines deadlines) {
    Incident incident = open.get(kind);
    Alerting alerting = subject.alerting();
    if (assessment instanceof Assessment.Absent absent) {
      if (incident != null) {
        resolve(incident, absent.resolution(), alerting, deadlines);
      }
      return;
    }
    goneSince.remove(kind);
    Finding finding = assessment instanceof Assessment.Unhealthy found ? found.finding() : null;
    if (incident == null && finding == null) {
      return;
    }
    Instant now = deadlines.now();
    boolean quiet = subject.quietUntil(now).filter(end -> !deadlines.passed(end)).isPresent();
    withheld |= quiet;
    if (incident == null) {
      if (!quiet && !subject.awaited().contains(kind)) {
        addStep(
            Transition.opening(now, IncidentChanges.open(subject, requireNonNull(finding), now)));
        remind(kind, alerting, deadlines);
      }
      return;
    }
    Attribution attribution = subject.attributionOf(kind);
    Incident described =
        finding == null ? incident : IncidentChanges.describe(incident, finding, attribution);
    if (quiet || (incident.snoozedUntil() != null && !deadlines.passed(incident.snoozedUntil()))) {
      hold(incident, described, alerting, now);
    } else if (finding == null) {
      update(incident, described, alerting, now);
    } else {
      update(
          incident,
          IncidentChanges.attribute(described.withSeverity(finding.severity()), attribution),
          alerting,
          now);
      remind(kind, alerting, deadlines);
    }
  }

  private void resolve(
      Incident incident, Incident.Resolution why, Alerting alerting, Deadlines deadlines) {
    Instant now = deadlines.now();
    Instant gone = goneSince.computeIfAbsent(incident.kind(), kind -> now);
    if (!why.equals(Incident.Resolution.RECOVERED)
        || alerting.holdDown().isZero()
        || deadlines.passed(gone.plus(alerting.holdDown()))) {
      addStep(IncidentChanges.resolve(incident, why, alerting, now));
    }
  }

  private void update(Incident incident, Incident next, Alerting alerting, Instant now) {
    Incident routed = IncidentChanges.route(next, alerting);
    Incident updated =
        routed.snoozedUntil() == null ? routed : IncidentChanges.withSnoozes(routed, List.of());
    Routing apartFromCause =
        updated.withCausedBy(incident.causedBy()).withImpact(incident.impact()).routing();
    if (!incident.routing().equals(apartFromCause)
        || updated.evidence().isNewsSince(incident.evidence())) {
      addStep(IncidentChanges.update(incident, updated, now));
    } else if (!incident.routing().equals(updated.routing())
        || !Objects.equals(incident.causedBy(), updated.causedBy())) {
      addStep(IncidentChanges.step(Step.UPDATED, incident, updated, now, Transition.CAUSE_CHANGED));
    } else {
      open.put(incident.kind(), updated);
    }
  }

  /**
   * In a snooze or a maintenance window. New evidence raises the sequence even then, so that nobody
   * accepts it unseen. In a snooze it is not sent, since the end of the snooze will be; the end of
   * a window is not. A new receiver learns of a snoozed incident, since it may be an old one
   * renamed.
   */
  private void hold(Incident incident, Incident next, Alerting alerting, Instant now) {
    boolean snoozed = incident.snoozedUntil() != null;
    Incident routed = IncidentChanges.addReceivers(next, alerting);
    if (snoozed && !routed.receivers().equals(incident.receivers())) {
      addStep(IncidentChanges.step(Step.UPDATED, incident, routed, now, Transition.REROUTED));
    } else if (!next.evidence().isNewsSince(incident.evidence())) {
      open.put(incident.kind(), next);
    } else if (snoozed) {
      open.put(incident.kind(), next.withSequence(incident.sequence() + 1));
    } else {
      addStep(IncidentChanges.update(incident, next, now));
    }
  }

  /** Sends a reminder if one is due, and tells the deadlines of the next. */
  private void remind(IncidentKind kind, Alerting alerting, Deadlines deadlines) {
    Incident incident = requireNonNull(open.get(kind));
    Duration repeat = alerting.repeat();
    Instant now = deadlines.now();
    if (repeat != null
        && !incident.waiting()
        && incident.acknowledgedAt() == null
        && deadlines.passed(
            requireNonNullElse(incident.notifiedAt(), incident.openedAt()).plus(repeat))) {
      addStep(
          IncidentChanges.step(
              Step.UPDATED, incident, incident.withNotifiedAt(now), now, Transition.REMINDER));
      deadlines.passed(now.plus(repeat));
    }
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
