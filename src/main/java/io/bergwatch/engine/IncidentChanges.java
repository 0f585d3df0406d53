package io.bergwatch.engine;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentBuilder;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.incident.Transition.Step;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.support.Lists;
import io.bergwatch.support.text.Digest;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The changes that an incident can go through. Each returns a copy. */
final class IncidentChanges {
  private static final int MAX_ACTIONS = 20;

  /** The id depends on nothing but the events, so a replay after a crash gives the same one. */
  static Incident open(IncidentSubject subject, Finding finding, Instant at) {
    Object name = requireNonNullElse(subject.table(), subject.catalog());
    String kind = finding.kind().code().toUpperCase(Locale.ROOT);
    Alerting alerting = subject.alerting();
    return IncidentBuilder.builder()
        .id(Digest.of(name + "\n" + kind + "\n" + at.toEpochMilli()))
        .kind(finding.kind())
        .table(subject.table())
        .catalog(subject.catalog())
        .severity(finding.severity())
        .summary(finding.summary())
        .evidence(finding.evidence())
        .since(finding.since())
        .openedAt(at)
        .preexisting(subject.firstSight())
        .engine(subject.engine())
        .team(alerting.team())
        .runbook(alerting.runbook())
        .receivers(alerting.receivers())
        .sequence(1)
        .actions(List.of())
        .unknownFields(Map.of())
        .build();
  }

  static Incident describe(Incident incident, Finding finding) {
    return incident.withSummary(finding.summary()).withEvidence(finding.evidence());
  }

  /** A receiver that got the opening stays on the list, so that it also gets the end. */
  static Incident route(Incident incident, Alerting alerting) {
    Stream<String> receivers =
        Stream.concat(incident.receivers().stream(), alerting.receivers().stream());
    return incident
        .withReceivers(receivers.distinct().toList())
        .withTeam(alerting.team())
        .withRunbook(alerting.runbook());
  }

  static Transition act(Incident incident, Action action) {
    Instant at = action.at();
    Incident next = incident.withActions(Lists.append(incident.actions(), action, MAX_ACTIONS));
    return switch (action.kind()) {
      case ACKNOWLEDGE -> step(Step.ACKNOWLEDGED, incident, next.withAcknowledgedAt(at), at);
      case SNOOZE -> {
        // A time that has passed ends the snooze.
        Instant until = Optional.ofNullable(action.until()).filter(at::isBefore).orElse(null);
        yield step(Step.UPDATED, incident, next.withSnoozedUntil(until), at);
      }
      case ACCEPT -> resolve(next, Incident.Resolution.ACCEPTED, at);
    };
  }

  static Transition resolve(Incident incident, Incident.Resolution why, Instant at) {
    return step(Step.RESOLVED, incident, incident.withResolution(why).withResolvedAt(at), at);
  }

  static Transition step(Step step, Incident before, Incident after, Instant at) {
    return new Transition(step, at, after.withSequence(before.sequence() + 1), before.routing());
  }
}
