package io.bergwatch.cli.backtest;

import io.bergwatch.cli.scan.TableManifests;
import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.engine.Monitor;
import io.bergwatch.engine.Outcome;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.AlertingBuilder;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.Observation;
import io.bergwatch.signal.Signals;
import io.bergwatch.support.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a table's history to the monitor as a poller would that read the table at each commit and
 * each deadline, from its oldest commit on.
 */
final class Replay {
  /** Manifests are read for this many of the newest commits, since each costs a few requests. */
  private static final int MAX_SNAPSHOTS_READ = 500;

  private final Poll present;
  private final List<Transition> transitions = new ArrayList<>();
  private final @Nullable TableManifests manifests;
  private @Nullable ManifestScan scan;
  private @Nullable StoredState state;
  private Instant clock = Instant.EPOCH;

  private Replay(Poll present, @Nullable TableManifests manifests) {
    this.manifests = manifests;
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
  static List<Transition> of(TableResult result, Observation observation) {
    Replay replay = new Replay(result.poll(), result.manifests());
    replay.run(observation, result.details().state(ManifestScan.KEY));
    return replay.transitions;
  }

  private void run(Observation observation, @Nullable ManifestScan presentScan) {
    PastFacts past = new PastFacts(observation.facts(), Signals.scopeOf(present.policy()));
    List<HistoryEntry> history = observation.history();
    int unread = 0;
    Set<String> withManifests =
        Set.copyOf(
            Lists.last(
                history.stream()
                    .filter(Change.Commit.class::isInstance)
                    .map(commit -> ((Change.Commit) commit).snapshotId())
                    .toList(),
                MAX_SNAPSHOTS_READ));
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
        String head = past.snapshotId();
        read(
            entry.at(),
            new Observation(past.factsAt(entry.at()), entries, null, true),
            head != null && withManifests.contains(head) ? scanAt(head, entry.at()) : null);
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
            true),
        presentScan);
  }

  /** Null if no rule asks about manifests, or that snapshot was rolled back. */
  private @Nullable ManifestScan scanAt(String snapshotId, Instant time) {
    Optional<ManifestScan> next =
        manifests == null ? Optional.empty() : manifests.past(snapshotId, time, scan);
    scan = next.orElse(scan);
    return next.orElse(null);
  }

  private void meetDeadlinesBefore(Instant time) {
    while (state != null) {
      Instant recheckAt = ((TableStatus) state.status()).recheckAt();
      if (recheckAt == null || !recheckAt.plusMillis(1).isBefore(time)) {
        return;
      }
      read(recheckAt.plusMillis(1), null, null);
    }
  }

  private void read(
      Instant at, @Nullable Observation observation, @Nullable ManifestScan manifestsRead) {
    clock = at.isAfter(clock) ? at : clock;
    long revision = state == null ? 0 : ((TableStatus) state.status()).revision();
    Poll poll = Poll.of(present.table(), revision, clock, clock, present.policy());
    Outcome outcome =
        Monitor.apply(state, new Event.Read(poll, observation, false, manifestsRead)).orElseThrow();
    state = outcome.state();
    transitions.addAll(outcome.transitions());
  }
}
