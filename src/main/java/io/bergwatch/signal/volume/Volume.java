package io.bergwatch.signal.volume;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.table.Change;
import io.bergwatch.signal.volume.VolumeSignal.UnusualLoad;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the counters of a table's commits add up to.
 *
 * @param count null until a commit has given a total, and after one that gave none
 * @param loads null until a commit has added rows
 */
record Volume(@Nullable RowCount count, @Nullable Loads loads) {
  static final Volume NONE = new Volume(null, null);

  /** After one more change, which counts as made at that time. */
  Volume after(Change change, Instant at, VolumeRule rule) {
    if (change instanceof Change.Commit commit) {
      return new Volume(countAfter(commit, at, rule), loadsAfter(commit, at, rule));
    }
    if (change instanceof Change.Recreation) {
      return resetTo(0, at, rule);
    }
    return change instanceof Change.Gap ? interrupted(at, rule) : this;
  }

  /**
   * Before commits that were missed. The next total shows a loss only if the last one was the
   * number of live rows: otherwise a compaction may have lowered it.
   */
  Volume beforeGap(boolean hadDeleteFiles) {
    boolean exact = count != null && count.hidden() == 0 && !hadDeleteFiles;
    return exact ? this : new Volume(countIfLost(), loads);
  }

  /** After missed history, with the total that the table must have had before that commit. */
  Volume resumedBefore(Change.Commit commit, Instant at, VolumeRule rule) {
    Long total = commit.totalRecords();
    if (total == null || isUncounted(commit)) {
      return this;
    }
    long before =
        total
            - requireNonNullElse(commit.addedRecords(), 0L)
            + requireNonNullElse(commit.deletedRecords(), 0L);
    return resetTo(Math.max(0, before), at, rule);
  }

  /** After the table went to a state with that many rows by other means than a commit. */
  Volume resetTo(long total, Instant at, VolumeRule rule) {
    return count == null ? this : new Volume(count.changedTo(total, 0, at, rule), loads);
  }

  /** Excludes the periods at both ends of an outage or a gap from checks and from learning. */
  Volume interrupted(Instant until, VolumeRule rule) {
    return loads == null
        ? this
        : new Volume(count, loads.plus(null, loads.start(), rule).plus(null, until, rule));
  }

  /** A count that can no longer be trusted is dropped, but not a loss: that would resolve it. */
  private @Nullable RowCount countIfLost() {
    return count != null && count.lostAt() != null ? count : null;
  }

  private @Nullable RowCount countAfter(Change.Commit commit, Instant at, VolumeRule rule) {
    Long total = commit.totalRecords();
    if (total == null || isUncounted(commit)) {
      return commit.effect() == Change.Effect.EMPTY ? count : countIfLost();
    }
    if (count == null) {
      return RowCount.of(total, at);
    }
    return switch (commit.effect()) {
      case DATA -> count.changed(commit, total, at, rule);
      case MAINTENANCE -> count.recounted(total);
      case EMPTY -> count;
    };
  }

  /** Some writers put 0 in every total. An append cannot empty a table. */
  private static boolean isUncounted(Change.Commit commit) {
    return Objects.equals(commit.totalRecords(), 0L)
        && "append".equals(commit.operation())
        && commit.effect() == Change.Effect.DATA;
  }

  private @Nullable Loads loadsAfter(Change.Commit commit, Instant at, VolumeRule rule) {
    Long added = commit.addedRecords();
    // A writer that keeps totals leaves out the counters that are 0.
    boolean addsNothing =
        added == null
            ? commit.totalRecords() != null && !"append".equals(commit.operation())
            : added == 0;
    if (commit.effect() != Change.Effect.DATA || addsNothing) {
      return loads;
    }
    return loads == null ? Loads.beginning(at, rule) : loads.plus(added, at, rule);
  }

  /** For history from before the table was watched: nobody can be asked to accept an old loss. */
  Volume withoutOldLoss(Instant now) {
    return new Volume(count == null ? null : count.withoutOldLoss(now), loads);
  }

  /** Evaluated again under a rule that has changed. */
  Volume under(VolumeRule rule) {
    return count == null || count.lostAt() == null
        ? this
        : new Volume(count.under(rule, count.lostAt()), loads);
  }

  /** Treats what an incident reported as intended. */
  Volume accepting(Evidence evidence, Instant at) {
    if (evidence instanceof UnusualLoad load) {
      return new Volume(count, loads == null ? null : loads.accepting(load.from()));
    }
    return new Volume(count == null ? null : count.accepted(at), loads);
  }
}
