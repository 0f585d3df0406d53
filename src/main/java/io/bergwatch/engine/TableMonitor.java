package io.bergwatch.engine;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.ExpectedChange;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Deadlines;
import io.bergwatch.signal.Signals;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Applies an event to a table. */
final class TableMonitor {
  private final TableStateBuilder table;
  private final Poll poll;
  private final Deadlines deadlines;

  /** A kind that this poll says nothing about has none, and its finding and incident stay. */
  private final Map<IncidentKind, Assessment> assessments = new HashMap<>();

  private TableMonitor(TableStateBuilder table, Poll poll) {
    this.table = table;
    this.poll = poll;
    this.deadlines = new Deadlines(poll.startedAt());
  }

  static Optional<Outcome> apply(TableStateBuilder table, Event event) {
    if (event instanceof Event.Polled polled) {
      return polled.poll().revision() == table.status.revision()
          ? Optional.of(new TableMonitor(table, polled.poll()).polled(polled))
          : Optional.empty();
    }
    if (event instanceof Event.Command command) {
      return Monitor.target(table.status.incidents(), command)
          .map(incident -> OperatorActions.act(table, incident, command.action()));
    }
    if (event instanceof Event.FindingAccepted accepted) {
      return OperatorActions.acceptFinding(table, accepted);
    }
    if (event instanceof Event.Attributed attributed) {
      return Optional.of(AttributionUpdates.apply(table, attributed));
    }
    if (event instanceof Event.FoundElsewhere found) {
      return Renames.foundElsewhere(table, found);
    }
    if (event instanceof Event.RefreshRequested refresh) {
      table.update(next -> next.refreshRequestedAt(refresh.at()));
      return Optional.of(table.keep());
    }
    return Optional.of(table.forget(Assessment.NOT_WATCHED, ((Event.Unwatched) event).at()));
  }

  private Outcome polled(Event.Polled event) {
    table.update(
        next ->
            next.revision(poll.revision() + 1)
                .polledAt(poll.startedAt())
                .snoozedUntil(poll.snoozedUntil()));
    table.usesLineage = poll.usesLineage();
    Set<IncidentKind> allowedByNewRule = changePolicy();
    Absence absence = new Absence(table, poll, deadlines);
    if (event instanceof Event.Read read) {
      assessments.putAll(absence.found(read.observation()));
      read(read);
    } else if (event instanceof Event.ReadFailed failed) {
      fail(failed.problem(), failed.widespread(), false);
    } else {
      return absence.missing();
    }
    for (IncidentKind kind : allowedByNewRule) {
      if (assessments.getOrDefault(kind, Assessment.HEALTHY).equals(Assessment.HEALTHY)) {
        assessments.put(
            kind, poll.besideFirstRelease() ? Assessment.NOT_WATCHED : Assessment.RULE_CHANGED);
      }
    }
    table.apply(assessments, deadlines);
    return table.keep();
  }

  /** Takes the poll's policy, and returns the kinds of finding that this alone has ended. */
  private Set<IncidentKind> changePolicy() {
    Policy before = table.policy();
    table.details = table.details.withPolicy(poll.policy());
    if (table.status.facts() == null || before.equals(poll.policy())) {
      return Set.of();
    }
    SignalRunner signals =
        new SignalRunner(table, new Deadlines(poll.startedAt()), poll.finishedAt());
    Signals.ALL.forEach(signal -> signals.changePolicy(signal, before));
    if (table.findings.isEmpty() || table.status.droppedAt() != null) {
      return Set.of();
    }
    // A trial on the facts of the last read, which must leave no measurement behind.
    TableStatus untouched = table.status;
    Map<IncidentKind, Assessment> trial = signals.evaluate();
    table.status = untouched;
    return table.findings.keySet().stream()
        .filter(kind -> Assessment.HEALTHY.equals(trial.get(kind)))
        .collect(toSet());
  }

  private void read(Event.Read read) {
    Observation observation = read.observation();
    if (observation != null) {
      ChangeRecorder.record(table, observation);
    }
    TableFacts facts = requireNonNull(table.status.facts(), "a first read without an observation");
    SignalRunner signals = new SignalRunner(table, deadlines, poll.finishedAt());
    if (observation != null) {
      Signals.ALL.forEach(signal -> signals.update(signal, observation));
    }
    ManifestScan scan = read.manifests();
    table.keepManifests(scan);
    if (scan != null && scan.finished()) {
      Signals.ALL.forEach(signal -> signals.update(signal, scan));
    }
    if (observation == null || observation.complete()) {
      assessments.putAll(signals.evaluate());
      acceptExpectedDrift(signals);
      AttributionUpdates.findStarvation(table, assessments, deadlines);
    }
    Problem deltaProblem = facts.deltaProblem(Signals.scopeOf(table.policy()));
    if (deltaProblem != null) {
      fail(deltaProblem, read.widespread(), facts.iceberg() != null);
    } else {
      table.update(next -> next.failure(null));
      assessments.put(IncidentKind.UNREADABLE, Assessment.HEALTHY);
    }
  }

  /** An announcement does not cover drift that was there before it, which nobody has accepted. */
  private void acceptExpectedDrift(SignalRunner signals) {
    IncidentKind kind = IncidentKind.SCHEMA_DRIFT;
    ExpectedChange expected = poll.expected();
    if (expected == null
        || table.findings.containsKey(kind)
        || !(assessments.get(kind) instanceof Assessment.Unhealthy drift)) {
      return;
    }
    if (!drift.finding().evidence().canBeAccepted()) {
      // The contract must have been changed by the end of the announcement.
      if (expected.covers(deadlines.now()) && !deadlines.passed(expected.until())) {
        assessments.put(kind, Assessment.HEALTHY);
      }
      return;
    }
    Instant lastChange =
        table.otherChanges.stream().map(Change::at).max(naturalOrder()).orElse(deadlines.now());
    if (expected.covers(deadlines.now())
        || (expected.covers(drift.finding().since()) && expected.covers(lastChange))) {
      signals.accept(Signals.of(kind).orElseThrow(), drift.finding().evidence(), deadlines.now());
      table.publishAccepted(kind, expected, deadlines.now());
      assessments.put(kind, Assessment.HEALTHY);
    }
  }

  private void fail(Problem problem, boolean widespread, boolean partial) {
    Failure before = table.status.failure();
    // When its catalog comes back, a table gets a grace period of its own.
    boolean continues = before != null && (widespread || !before.widespread());
    Instant since = continues ? requireNonNull(before).since() : deadlines.now();
    table.update(next -> next.failure(new Failure(problem, since, widespread, partial)));
    // Time in which the poller was stopped or suspended does not count.
    Instant observedSince =
        Collections.max(List.of(since, requireNonNullElse(poll.runningSince(), since)));
    if (!widespread && deadlines.passed(observedSince.plus(table.policy().unreadableAfter()))) {
      assessments.put(
          IncidentKind.UNREADABLE,
          table.unhealthy(
              IncidentKind.UNREADABLE,
              "unreadable since " + Text.time(since) + ": " + problem.message(),
              new Evidence.FailedReads(problem.code(), problem.message(), 1),
              since));
    }
  }
}
