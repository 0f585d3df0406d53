package io.bergwatch.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.VisibleActivity;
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

/** Applies an event to a table. */
final class TableMonitor {
  private final TableStateBuilder table;
  private final Deadlines deadlines;

  /** A kind that this event says nothing about has none, and its finding and incident stay. */
  private final Map<IncidentKind, Assessment> assessments = new HashMap<>();

  private TableMonitor(TableStateBuilder table, Instant now) {
    this.table = table;
    this.deadlines = new Deadlines(now);
  }

  static Optional<Outcome> apply(TableStateBuilder table, Event event) {
    if (event instanceof Event.Polled polled) {
      return polled.poll().revision() == table.status.revision()
          ? Optional.of(new TableMonitor(table, polled.poll().startedAt()).polled(polled))
          : Optional.empty();
    }
    if (event instanceof Event.Command command) {
      return Monitor.target(table.status.incidents(), command)
          .map(
              incident ->
                  new TableMonitor(table, command.action().at()).act(incident, command.action()));
    }
    if (event instanceof Event.RefreshRequested refresh) {
      table.update(next -> next.refreshRequestedAt(refresh.at()));
      return Optional.of(table.keep());
    }
    return Optional.of(
        new TableMonitor(table, ((Event.Unwatched) event).at()).forget(Assessment.NOT_WATCHED));
  }

  private Outcome polled(Event.Polled event) {
    Poll poll = event.poll();
    table.update(
        next ->
            next.revision(poll.revision() + 1)
                .polledAt(poll.startedAt())
                .snoozedUntil(poll.snoozedUntil()));
    Policy before = table.policy();
    table.details = table.details.withPolicy(poll.policy());
    if (table.status.facts() != null && !before.equals(table.policy())) {
      SignalRunner signals = new SignalRunner(table, deadlines, poll.finishedAt());
      Signals.ALL.forEach(signal -> signals.changePolicy(signal, before));
    }
    if (event instanceof Event.Read read) {
      read(read);
    } else if (event instanceof Event.ReadFailed failed) {
      fail(poll, failed.problem(), failed.widespread(), false);
    } else if (table.status.facts() == null) {
      // It was listed, and was gone before it could be read.
      return forget(Assessment.SUPERSEDED);
    } else {
      dropped();
    }
    applyAssessments();
    return table.keep();
  }

  private void read(Event.Read read) {
    Observation observation = read.observation();
    if (observation != null) {
      ChangeRecorder.record(table, observation);
    }
    TableFacts facts = requireNonNull(table.status.facts(), "a first read without an observation");
    SignalRunner signals = new SignalRunner(table, deadlines, read.poll().finishedAt());
    if (observation != null) {
      Signals.ALL.forEach(signal -> signals.update(signal, observation));
    }
    if (observation == null || observation.complete()) {
      assessments.putAll(signals.evaluate());
    }
    table.update(next -> next.droppedAt(null));
    assessments.put(IncidentKind.DROPPED, Assessment.HEALTHY);
    Problem deltaProblem = facts.deltaProblem(Signals.scopeOf(table.policy()));
    if (deltaProblem != null) {
      fail(read.poll(), deltaProblem, read.widespread(), facts.iceberg() != null);
    } else {
      table.update(next -> next.failure(null));
      assessments.put(IncidentKind.UNREADABLE, Assessment.HEALTHY);
    }
  }

  private void fail(Poll poll, Problem problem, boolean widespread, boolean partial) {
    Failure before = table.status.failure();
    // When its catalog comes back, a table gets a grace period of its own.
    boolean continues = before != null && (widespread || !before.widespread());
    Instant since = continues ? requireNonNull(before).since() : deadlines.now();
    table.update(next -> next.failure(new Failure(problem, since, widespread, partial)));
    // Time in which the poller was stopped or suspended does not count.
    Instant observedSince =
        Collections.max(List.of(since, requireNonNullElse(poll.runningSince(), since)));
    if (!widespread && deadlines.passed(observedSince.plus(table.policy().unreadableAfter()))) {
      found(
          IncidentKind.UNREADABLE,
          "unreadable since " + Text.time(since) + ": " + problem.message(),
          new Evidence.FailedReads(problem.code(), problem.message(), 1),
          since);
    }
  }

  private void dropped() {
    Instant since = requireNonNullElse(table.status.droppedAt(), deadlines.now());
    table.update(next -> next.droppedAt(since).failure(null));
    endAll(Assessment.SUPERSEDED);
    IcebergFacts last = table.before.iceberg();
    found(
        IncidentKind.DROPPED,
        "the table is gone: its readers now fail. If that was intended, accept the drop",
        new Evidence.LastSeen(last == null ? null : last.metadataLocation()),
        since);
  }

  private void found(IncidentKind kind, String summary, Evidence evidence, Instant since) {
    Finding finding =
        new Finding(kind, table.policy().alerting().severity(), summary, null, evidence, since);
    assessments.put(kind, new Assessment.Unhealthy(finding));
  }

  private Outcome act(Incident incident, Action action) {
    table.apply(IncidentLifeCycle.act(table.status.incidents(), incident, action));
    Instant until = action.until();
    if (until != null
        && (table.status.recheckAt() == null || until.isBefore(table.status.recheckAt()))) {
      table.update(next -> next.recheckAt(until));
    }
    if (action.kind() != Action.Kind.ACCEPT) {
      return table.keep();
    }
    if (incident.kind().equals(IncidentKind.DROPPED)) {
      return forget(Assessment.SUPERSEDED);
    }
    new SignalRunner(table, new Deadlines(table.status.polledAt()), table.status.polledAt())
        .accept(Signals.of(incident.kind()).orElseThrow(), incident.evidence(), action.at());
    table.findings.remove(incident.kind());
    // The accepted problem may have hidden another.
    table.update(next -> next.recheckAt(action.at()));
    return table.keep();
  }

  private Outcome forget(Assessment ending) {
    endAll(ending);
    applyAssessments();
    return table.forget();
  }

  private void endAll(Assessment ending) {
    table.findings.keySet().forEach(kind -> assessments.put(kind, ending));
    table.status.incidents().open().forEach(incident -> assessments.put(incident.kind(), ending));
  }

  private void applyAssessments() {
    assessments.forEach(
        (kind, each) ->
            table.findings.compute(
                kind,
                (same, old) ->
                    each instanceof Assessment.Unhealthy unhealthy ? unhealthy.finding() : null));
    String engine =
        Optional.ofNullable(table.status.facts())
            .flatMap(facts -> VisibleActivity.of(facts, Signals.scopeOf(table.policy())))
            .map(Activity::engine)
            .orElse(null);
    TableName name = table.before.table();
    IncidentSubject subject =
        new IncidentSubject(
            name,
            name.catalog(),
            table.policy().alerting(),
            engine,
            table.before.facts() == null,
            table.status.snoozedUntil());
    table.apply(IncidentLifeCycle.apply(table.status.incidents(), subject, assessments, deadlines));
    table.update(next -> next.recheckAt(deadlines.next()));
  }
}
