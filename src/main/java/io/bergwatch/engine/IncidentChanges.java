package io.bergwatch.engine;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentBuilder;
import io.bergwatch.model.incident.IncidentSnooze;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.incident.Transition.Step;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.Lists;
import io.bergwatch.support.text.Digest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes that an incident can go through. Each returns a copy. */
final class IncidentChanges {
  private static final int MAX_ACTIONS = 20;

  /** The id depends on nothing but the events, so a replay after a crash gives the same one. */
  static Incident open(IncidentSubject subject, Finding finding, Instant at) {
    Object name = requireNonNullElse(subject.table(), subject.catalog());
    String kind = finding.kind().code().toUpperCase(Locale.ROOT);
    Alerting alerting = subject.alerting();
    Attribution attribution = subject.attributionOf(finding.kind());
    Incident incident =
        IncidentBuilder.builder()
            .id(Digest.of(name + "\n" + kind + "\n" + at.toEpochMilli()))
            .kind(finding.kind())
            .table(subject.table())
            .catalog(subject.catalog())
            .severity(finding.severity())
            .summary(attribution.summaryOf(finding))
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
            .snoozes(List.of())
            .location(subject.location())
            .waiting(attribution.waiting())
            .unknownFields(Map.of())
            .build();
    return attribute(incident, attribution);
  }

  static Incident describe(Incident incident, Finding finding, Attribution attribution) {
    return incident.withSummary(attribution.summaryOf(finding)).withEvidence(finding.evidence());
  }

  /** A page that has gone out cannot be taken back, so only a new incident can begin to wait. */
  static Incident attribute(Incident incident, Attribution attribution) {
    Incident attributed =
        incident
            .with()
            .causedBy(attribution.causedBy())
            .waiting(incident.waiting() && attribution.waiting())
            .impact(attribution.impact())
            .build();
    Attribution.Starvation starvation = attribution.starvation();
    return starvation == null
        ? attributed
        : addReceivers(attributed, starvation.receivers())
            .withSeverity(Collections.max(List.of(incident.severity(), starvation.severity())));
  }

  static Incident route(Incident incident, Alerting alerting) {
    return addReceivers(incident, alerting)
        .withTeam(alerting.team())
        .withRunbook(alerting.runbook());
  }

  /** A receiver that got the opening stays on the list, so that it also gets the end. */
  static Incident addReceivers(Incident incident, Alerting alerting) {
    return addReceivers(incident, alerting.receivers());
  }

  private static Incident addReceivers(Incident incident, List<String> added) {
    return incident.withReceivers(
        Stream.concat(incident.receivers().stream(), added.stream()).distinct().toList());
  }

  static Incident record(Incident incident, Action action) {
    return incident.withActions(Lists.append(incident.actions(), action, MAX_ACTIONS));
  }

  /** Replaces the one snooze that the action is about. A time that has passed ends that snooze. */
  static Incident snooze(Incident incident, Action action) {
    List<IncidentSnooze> snoozes = new ArrayList<>(incident.snoozesAt(action.at()));
    snoozes.removeIf(snooze -> Objects.equals(snooze.pattern(), action.pattern()));
    if (action.until() != null && action.until().isAfter(action.at())) {
      snoozes.add(new IncidentSnooze(action.pattern(), action.until(), action.note()));
    }
    return withSnoozes(incident, snoozes);
  }

  static Incident withSnoozes(Incident incident, List<IncidentSnooze> snoozes) {
    return incident
        .withSnoozes(List.copyOf(snoozes))
        .withSnoozedUntil(
            snoozes.stream().map(IncidentSnooze::until).max(naturalOrder()).orElse(null));
  }

  static Transition rename(Incident incident, TableName newName, Instant at) {
    Incident renamed =
        incident
            .withTable(newName)
            .withCatalog(newName.catalog())
            .withOpenedAs(incident.asOpened().table());
    return step(Step.UPDATED, incident, renamed, at, Transition.RENAMED);
  }

  /** A receiver that was renamed while the incident was quiet must still get its end. */
  static Transition resolve(
      Incident incident, Incident.Resolution why, Alerting alerting, Instant at) {
    Incident resolved = addReceivers(incident, alerting).withResolution(why).withResolvedAt(at);
    return step(Step.RESOLVED, incident, resolved, at, null);
  }

  static Transition update(Incident before, Incident after, Instant at) {
    return step(Step.UPDATED, before, after.withNotifiedAt(at), at, null);
  }

  static Transition step(
      Step step, Incident before, Incident after, Instant at, @Nullable String reason) {
    return new Transition(
        step, at, after.withSequence(before.sequence() + 1), before.routing(), reason);
  }
}
