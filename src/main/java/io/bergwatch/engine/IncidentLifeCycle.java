package io.bergwatch.engine;

import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.incident.Transition.Step;
import io.bergwatch.model.policy.Alerting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens, updates and resolves the incidents of one table or catalog. Time is an argument. */
public final class IncidentLifeCycle {

  /** The incidents that are open afterwards, and the steps that led there. */
  public record Result(OpenIncidents incidents, List<Transition> transitions) {}

  private final Map<IncidentKind, Incident> open = new EnumMap<>(IncidentKind.class);
  private final Map<IncidentKind, Instant> goneSince = new EnumMap<>(IncidentKind.class);
  private final List<Transition> transitions = new ArrayList<>();
  private boolean withheld;

  private IncidentLifeCycle(OpenIncidents before) {
    before.open().forEach(incident -> open.put(incident.kind(), incident));
    goneSince.putAll(before.goneSince());
  }

  /** Applies a look. The times at which something here falls due are added to the findings. */
  public static Result apply(OpenIncidents before, IncidentSubject subject, Findings findings) {
    IncidentLifeCycle cycle = new IncidentLifeCycle(before);
    for (IncidentKind kind : IncidentKind.values()) {
      cycle.apply(kind, subject, findings);
    }
    return cycle.result();
  }

  /** Applies what an operator did to one of the open incidents. */
  public static Result act(OpenIncidents before, Incident incident, Action action) {
    IncidentLifeCycle cycle = new IncidentLifeCycle(before);
    cycle.withheld = before.withheld();
    Step step =
        switch (action.kind()) {
          case ACKNOWLEDGE -> Step.ACKNOWLEDGED;
          case SNOOZE -> Step.UPDATED;
          case ACCEPT -> Step.RESOLVED;
        };
    cycle.take(new IncidentBuilder(incident).record(action).announce(step, action.at()));
    return cycle.result();
  }

  private void apply(IncidentKind kind, IncidentSubject subject, Findings findings) {
    Incident incident = open.get(kind);
    Finding finding = findings.get(kind);
    if (finding instanceof Finding.Absent absent) {
      if (incident != null) {
        resolve(incident, absent.resolution(), subject.alerting().holdDown(), findings);
      }
      return;
    }
    goneSince.remove(kind);
    if (incident == null && finding == null) {
      return;
    }
    if (subject.quietUntil(findings.now()).filter(end -> !findings.passed(end)).isPresent()) {
      withheld = true;
      if (incident != null && finding instanceof Finding.Present present) {
        keepAcceptanceHonest(
            incident, new IncidentBuilder(incident).describe(present), findings.now());
      }
    } else if (incident != null) {
      update(incident, (Finding.Present) finding, subject.alerting(), findings);
    } else if (finding instanceof Finding.Present present) {
      take(
          Transition.opening(
              findings.now(), IncidentBuilder.open(subject, kind, present, findings.now())));
    }
  }

  private void resolve(
      Incident incident, Incident.Resolution why, Duration holdDown, Findings findings) {
    Instant gone = goneSince.computeIfAbsent(incident.kind(), kind -> findings.now());
    if (why != Incident.Resolution.RECOVERED
        || holdDown.isZero()
        || findings.passed(gone.plus(holdDown))) {
      take(
          new IncidentBuilder(incident)
              .resolve(why, findings.now())
              .announce(Step.RESOLVED, findings.now()));
    }
  }

  private void update(
      Incident incident, Finding.@Nullable Present finding, Alerting alerting, Findings findings) {
    IncidentBuilder draft =
        finding == null
            ? new IncidentBuilder(incident)
            : new IncidentBuilder(incident).describe(finding);
    if (incident.snoozedUntil() != null && !findings.passed(incident.snoozedUntil())) {
      open.put(incident.kind(), draft.quietly());
      keepAcceptanceHonest(incident, draft, findings.now());
      return;
    }
    Incident updated =
        draft
            .wake()
            .route(finding == null ? incident.severity() : finding.severity(), alerting)
            .quietly();
    if (isNews(incident, updated)) {
      take(draft.announce(Step.UPDATED, findings.now()));
    } else {
      open.put(incident.kind(), updated);
    }
  }

  /**
   * Even in a quiet time, one more broken column moves the sequence on, or an operator could accept
   * it unseen. The end of a snooze will tell receivers; the end of a maintenance window will not.
   */
  private void keepAcceptanceHonest(Incident incident, IncidentBuilder draft, Instant now) {
    if (breaksMore(incident, draft.quietly())) {
      Transition step = draft.announce(Step.UPDATED, now);
      if (incident.snoozedUntil() == null) {
        take(step);
      } else {
        open.put(incident.kind(), step.incident());
      }
    }
  }

  private static boolean breaksMore(Incident before, Incident after) {
    return before.kind() == IncidentKind.SCHEMA_DRIFT
        && !before.evidence().equals(after.evidence());
  }

  /** A lag that only grows is no news; one more broken column is. */
  private static boolean isNews(Incident before, Incident after) {
    return !before.routing().equals(after.routing()) || breaksMore(before, after);
  }

  private void take(Transition transition) {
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
