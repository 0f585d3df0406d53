package io.bergwatch.cli.backtest;

import io.bergwatch.engine.Monitor;
import io.bergwatch.engine.Outcome;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.AlertingBuilder;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.Observation;
import io.bergwatch.signal.Signals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a table's history to the monitor as a poller would that read the table at each commit and
 * each deadline, from its oldest commit on.
 */
final class Replay {
  private final Poll present;
  private final List<Transition> transitions = new ArrayList<>();
  private @Nullable StoredState state;
  private Instant clock = Instant.EPOCH;

  private Replay(Poll present) {
    // Reminders change no incident, and a replay would stop for each of them.
    Policy policy = present.policy();
    Alerting once = AlertingBuilder.from(policy.alerting()).withRepeat(null);
    this.present =
        present.withPolicy(
            new Policy(
                policy.pollInterval(),
                policy.unreadableAfter(),
                policy.branch(),
                once,
                policy.rules()));
  }

  /** Every step of every incident, in order, up to the poll that made the observation. */
  static List<Transition> of(Poll poll, Observation observation) {
    Replay replay = new Replay(poll);
    replay.run(observation);
    return replay.transitions;
  }

  private void run(Observation observation) {
    PastFacts past = new PastFacts(observation.facts(), Signals.scopeOf(present.policy()));
    List<HistoryEntry> history = observation.history();
    int unread = 0;
    for (int next = 1; next <= history.size(); next++) {
      HistoryEntry entry = history.get(next - 1);
      past.take(entry);
      boolean lastOfItsTime = next == history.size() || history.get(next).at().isAfter(entry.at());
      if (past.begun() && lastOfItsTime && entry.at().isBefore(present.startedAt())) {
        List<HistoryEntry> entries = history.subList(unread, next);
        // Commits that are gone may well have come in time.
        if (entries.stream().noneMatch(Change.Gap.class::isInstance)) {
          meetDeadlinesBefore(entry.at());
        }
        read(entry.at(), new Observation(past.factsAt(entry.at()), entries, null, true));
        unread = next;
      }
    }
    meetDeadlinesBefore(present.startedAt());
    read(
        present.startedAt(),
        new Observation(
            observation.facts(),
            history.subList(unread, history.size()),
            observation.deltaSchema(),
            true));
  }

  private void meetDeadlinesBefore(Instant time) {
    while (state != null) {
      Instant recheckAt = ((TableStatus) state.status()).recheckAt();
      if (recheckAt == null || !recheckAt.plusMillis(1).isBefore(time)) {
        return;
      }
      read(recheckAt.plusMillis(1), null);
    }
  }

  private void read(Instant at, @Nullable Observation observation) {
    clock = at.isAfter(clock) ? at : clock;
    long revision = state == null ? 0 : ((TableStatus) state.status()).revision();
    Poll poll = Poll.of(present.table(), revision, clock, clock, present.policy());
    Outcome outcome = Monitor.apply(state, new Event.Read(poll, observation, false)).orElseThrow();
    state = outcome.state();
    transitions.addAll(outcome.transitions());
  }
}
