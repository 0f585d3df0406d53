package io.bergwatch.engine;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.support.text.Digest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An incident while it is being changed. */
final class IncidentBuilder {
  private static final int MAX_ACTIONS = 20;

  private final Incident original;
  private final List<Action> actions;
  private Severity severity;
  private String summary;
  private Evidence evidence;
  private @Nullable String team;
  private @Nullable String runbook;
  private List<String> receivers;
  private @Nullable Instant acknowledgedAt;
  private @Nullable Instant snoozedUntil;
  private @Nullable Instant resolvedAt;
  private Incident.@Nullable Resolution resolution;

  IncidentBuilder(Incident original) {
    this.original = original;
    actions = new ArrayList<>(original.actions());
    severity = original.severity();
    summary = original.summary();
    evidence = original.evidence();
    team = original.team();
    runbook = original.runbook();
    receivers = original.receivers();
    acknowledgedAt = original.acknowledgedAt();
    snoozedUntil = original.snoozedUntil();
  }

  /** The id depends on nothing but the events, so a replay after a crash gives the same one. */
  static Incident open(IncidentSubject subject, Finding finding, Instant at) {
    Object name = requireNonNullElse(subject.table(), subject.catalog());
    String kind = finding.kind().code().toUpperCase(Locale.ROOT);
    Alerting alerting = subject.alerting();
    return new Incident(
        Digest.of(name + "\n" + kind + "\n" + at.toEpochMilli()),
        finding.kind(),
        subject.table(),
        subject.catalog(),
        finding.severity(),
        finding.summary(),
        finding.evidence(),
        finding.since(),
        at,
        subject.firstSight(),
        subject.engine(),
        alerting.team(),
        alerting.runbook(),
        alerting.receivers(),
        1,
        null,
        null,
        List.of(),
        null,
        null,
        Map.of());
  }

  IncidentBuilder describe(Finding finding) {
    summary = finding.summary();
    evidence = finding.evidence();
    return this;
  }

  /** A receiver that got the opening stays on the list, so that it also gets the end. */
  IncidentBuilder route(Severity severity, Alerting alerting) {
    this.severity = severity;
    team = alerting.team();
    runbook = alerting.runbook();
    receivers =
        Stream.concat(receivers.stream(), alerting.receivers().stream()).distinct().toList();
    return this;
  }

  IncidentBuilder record(Action action) {
    if (actions.size() == MAX_ACTIONS) {
      actions.remove(0);
    }
    actions.add(action);
    switch (action.kind()) {
      case ACKNOWLEDGE -> acknowledgedAt = action.at();
      case SNOOZE ->
          // A time that has passed ends the snooze.
          snoozedUntil =
              Optional.ofNullable(action.until()).filter(action.at()::isBefore).orElse(null);
      case ACCEPT -> resolve(Incident.Resolution.ACCEPTED, action.at());
    }
    return this;
  }

  IncidentBuilder endSnooze() {
    snoozedUntil = null;
    return this;
  }

  IncidentBuilder resolve(Incident.Resolution why, Instant at) {
    resolution = why;
    resolvedAt = at;
    return this;
  }

  /** The incident, changed without telling anyone. */
  Incident quietly() {
    return build(original.sequence());
  }

  Transition announce(Transition.Step step, Instant at) {
    return new Transition(step, at, build(original.sequence() + 1), original.routing());
  }

  private Incident build(int sequence) {
    return new Incident(
        original.id(),
        original.kind(),
        original.table(),
        original.catalog(),
        severity,
        summary,
        evidence,
        original.since(),
        original.openedAt(),
        original.preexisting(),
        original.engine(),
        team,
        runbook,
        receivers,
        sequence,
        acknowledgedAt,
        snoozedUntil,
        List.copyOf(actions),
        resolvedAt,
        resolution,
        original.unknownFields());
  }
}
