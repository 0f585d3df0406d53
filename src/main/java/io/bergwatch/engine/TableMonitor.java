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
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.Signals;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.VisibleActivity;
import io.bergwatch.signal.schema.Schemas;
import io.bergwatch.signal.uniform.UniformLag;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.util.Optional;

/** Applies an event to a table. */
final class TableMonitor {
  private final TableStateBuilder table;

  private TableMonitor(TableStateBuilder table) {
    this.table = table;
  }

  static Optional<Outcome> apply(TableStateBuilder table, Event event) {
    TableMonitor monitor = new TableMonitor(table);
    if (event instanceof Event.Polled polled) {
      return polled.poll().revision() == table.revision
          ? Optional.of(monitor.polled(polled))
          : Optional.empty();
    }
    if (event instanceof Event.Command command) {
      return Monitor.target(table.incidents, command)
          .map(incident -> monitor.act(incident, command.action()));
    }
    if (event instanceof Event.RefreshRequested refresh) {
      table.refreshRequestedAt = refresh.at();
      return Optional.of(table.keep());
    }
    monitor.settle(Findings.all(((Event.Unwatched) event).at(), Finding.UNWATCHED), false);
    return Optional.of(table.forget());
  }

  private Outcome polled(Event.Polled event) {
    Poll poll = event.poll();
    boolean firstSight = table.facts == null;
    table.revision++;
    table.polledAt = poll.startedAt();
    Learning.adopt(table, poll.policy(), poll.finishedAt());
    table.snoozedUntil = poll.snoozedUntil();
    Findings findings;
    if (event instanceof Event.Read read) {
      findings = read(read);
    } else if (event instanceof Event.ReadFailed failed) {
      findings = new Findings(poll.startedAt());
      fail(failed.problem(), failed.widespread(), false, findings);
    } else if (firstSight) {
      // It was listed, and was gone before it could be read.
      settle(Findings.all(poll.startedAt(), Finding.SUPERSEDED), false);
      return table.forget();
    } else {
      findings = dropped(poll.startedAt());
    }
    settle(findings, firstSight);
    return table.keep();
  }

  private Findings read(Event.Read read) {
    Findings findings = new Findings(read.poll().startedAt());
    Observation observation = read.observation();
    if (observation != null) {
      boolean backfill = table.facts == null;
      ChangeRecorder.record(table, observation);
      Learning.learn(table, observation, backfill, read.poll().finishedAt());
    }
    table.droppedAt = null;
    findings.put(IncidentKind.DROPPED, Finding.RECOVERED);
    TableFacts facts = requireNonNull(table.facts, "a first read without an observation");
    Problem deltaProblem = UniformLag.problem(facts, table.policy.uniform());
    if (deltaProblem != null) {
      fail(deltaProblem, read.widespread(), facts.iceberg() != null, findings);
    } else {
      table.failure = null;
      findings.put(IncidentKind.UNREADABLE, Finding.RECOVERED);
    }
    if (observation == null || observation.complete()) {
      table.signals = new Assessment(table, facts, read.poll(), findings).signals();
    }
    return findings;
  }

  /** A failure says nothing about the signals, so their incidents stay as they are. */
  private void fail(Problem problem, boolean widespread, boolean partial, Findings findings) {
    Failure before = table.failure;
    // When its catalog comes back, a table gets a grace period of its own.
    boolean continues = before != null && (widespread || !before.widespread());
    Instant since = continues ? requireNonNull(before).since() : findings.now();
    table.failure = new Failure(problem, since, widespread, partial);
    if (!widespread && findings.passed(since.plus(table.policy.unreadableAfter()))) {
      findings.put(
          IncidentKind.UNREADABLE,
          new Finding.Present(
              table.policy.alerting().severity(),
              "unreadable since " + Text.time(since) + ": " + problem.message(),
              new Evidence.FailedReads(problem.code(), problem.message(), 1),
              since));
    }
  }

  private Findings dropped(Instant now) {
    Instant since = requireNonNullElse(table.droppedAt, now);
    table.droppedAt = since;
    table.failure = null;
    IcebergFacts last = requireNonNull(table.facts).iceberg();
    Findings findings = Findings.all(now, Finding.SUPERSEDED);
    findings.put(
        IncidentKind.DROPPED,
        new Finding.Present(
            table.policy.alerting().severity(),
            "the table is gone: its readers now fail. If that was intended, accept the drop",
            new Evidence.LastSeen(last == null ? null : last.metadataLocation()),
            since));
    return findings;
  }

  private Outcome act(Incident incident, Action action) {
    table.take(IncidentLifeCycle.act(table.incidents, incident, action));
    Instant until = action.until();
    if (until != null && (table.recheckAt == null || until.isBefore(table.recheckAt))) {
      table.recheckAt = until;
    }
    if (action.kind() != Action.Kind.ACCEPT) {
      return table.keep();
    }
    if (incident.kind() == IncidentKind.DROPPED) {
      settle(Findings.all(action.at(), Finding.SUPERSEDED), false);
      return table.forget();
    }
    if (incident.kind() == IncidentKind.VOLUME) {
      Learning.accept(table, incident.evidence(), action.at());
      return table.keep();
    }
    Signals signals = requireNonNull(table.signals);
    table.schemas = Schemas.accepting(requireNonNull(table.schemas).current());
    table.signals = new Signals(signals.freshness(), signals.uniform(), 0);
    return table.keep();
  }

  private void settle(Findings findings, boolean firstSight) {
    String engine =
        Optional.ofNullable(table.facts)
            .flatMap(facts -> VisibleActivity.of(facts, table.policy.uniform()))
            .map(Activity::engine)
            .orElse(null);
    IncidentSubject subject =
        new IncidentSubject(
            table.table,
            table.table.catalog(),
            table.policy.alerting(),
            engine,
            firstSight,
            table.snoozedUntil);
    table.take(IncidentLifeCycle.apply(table.incidents, subject, findings));
    table.recheckAt = findings.recheckAt();
  }
}
