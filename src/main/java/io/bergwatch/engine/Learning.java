package io.bergwatch.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.Habits;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.signal.freshness.rhythm.Arrivals;
import io.bergwatch.signal.volume.Volume;
import io.bergwatch.signal.volume.VolumeRule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a table's habits up with its commits, and with its policy. */
final class Learning {
  private Learning() {}

  /** Takes in what a read found, once its commits are among those that the table keeps. */
  static void learn(
      TableStateBuilder table, Observation observation, boolean backfill, Instant seenAt) {
    List<Change> changes =
        observation.history().stream()
            .filter(Change.class::isInstance)
            .map(Change.class::cast)
            .toList();
    Habits habits = table.habits;
    VolumeRule rule = table.policy.volume();
    Volume volume = habits.volume();
    if (rule != null && volume != null && wasStale(table)) {
      volume = volume.interrupted(seenAt, rule);
    }
    table.habits =
        new Habits(
            habits.arrivals().with(loadTimes(changes, observation.facts(), table.policy, seenAt)),
            volume(table, volume, changes, backfill, seenAt));
  }

  /** What the new policy counts differently starts over from the commits that are kept. */
  static void adopt(TableStateBuilder table, Policy policy, Instant now) {
    Policy before = table.policy;
    table.policy = policy;
    if (table.facts == null || policy.equals(before)) {
      return;
    }
    if (!policy.branch().equals(before.branch())) {
      table.habits = new Habits(Arrivals.NONE, policy.volume() == null ? null : Volume.NONE);
      return;
    }
    Arrivals arrivals =
        clock(before) == clock(policy)
            ? table.habits.arrivals()
            : Arrivals.NONE.with(loadTimes(table.commits(), table.facts, policy, now));
    Volume volume = table.habits.volume();
    VolumeRule rule = policy.volume();
    if (volume != null
        && rule != null
        && rule.period().equals(requireNonNull(before.volume()).period())) {
      volume = volume.under(rule);
    } else {
      volume = volume(table, null, table.commits(), true, now);
    }
    table.habits = new Habits(arrivals, volume);
  }

  /** An operator says that what a {@code volume} incident reported was meant. */
  static void accept(TableStateBuilder table, Evidence evidence, Instant at) {
    Volume volume = table.habits.volume();
    table.habits =
        new Habits(table.habits.arrivals(), volume == null ? null : volume.accepting(evidence, at));
    // A loss of rows may have hidden an unusual load.
    table.recheckAt = at;
  }

  /** A converter's Iceberg commits only echo those of Delta, so they are left out. */
  private static List<Instant> loadTimes(
      List<Change> changes, TableFacts facts, Policy policy, Instant seenAt) {
    boolean fromDelta = facts.delta() != null && facts.delta().log() != null;
    List<Instant> times = new ArrayList<>();
    for (Change change : changes) {
      Change.Effect effect = null;
      if (change instanceof Change.DeltaCommit commit) {
        effect = commit.effect();
      } else if (change instanceof Change.Commit commit && !fromDelta) {
        effect = commit.effect();
      }
      if (effect == Change.Effect.DATA
          || (effect == Change.Effect.EMPTY && clock(policy) == FreshnessClock.COMMIT)) {
        times.add(timeOf(change, seenAt));
      }
    }
    return times;
  }

  private static @Nullable Volume volume(
      TableStateBuilder table,
      @Nullable Volume before,
      List<Change> changes,
      boolean backfill,
      Instant seenAt) {
    VolumeRule rule = table.policy.volume();
    if (rule == null) {
      return null;
    }
    Volume volume = requireNonNullElse(before, Volume.NONE);
    for (Change change : changes) {
      Instant at = timeOf(change, seenAt);
      volume = (backfill ? volume.withoutOldLoss(at) : volume).after(change, at, rule);
      Long restored =
          change instanceof Change.Rollback rollback ? rowsAfter(rollback, table.commits()) : null;
      if (restored != null) {
        volume = volume.resetTo(restored, at, rule);
      }
    }
    return backfill ? volume.withoutOldLoss(seenAt) : volume;
  }

  /** Null when the commit that it went back to is not kept; the next commit then tells. */
  private static @Nullable Long rowsAfter(Change.Rollback rollback, List<Change> commits) {
    for (Change change : commits) {
      if (change instanceof Change.Commit commit
          && commit.snapshotId().equals(rollback.toSnapshotId())) {
        return commit.totalRecords();
      }
    }
    return null;
  }

  private static boolean wasStale(TableStateBuilder table) {
    Freshness freshness = table.signals == null ? null : table.signals.freshness();
    return freshness != null && freshness.verdict() == Verdict.STALE;
  }

  /** One commit from a clock that is years ahead would otherwise hide all that follow it. */
  private static Instant timeOf(Change change, Instant seenAt) {
    return change.at().isAfter(seenAt) ? seenAt : change.at();
  }

  private static FreshnessClock clock(Policy policy) {
    return policy.freshness() == null ? FreshnessClock.DATA : policy.freshness().clock();
  }
}
