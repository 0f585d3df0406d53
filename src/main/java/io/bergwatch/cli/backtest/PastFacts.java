package io.bergwatch.cli.backtest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.LastChange.Bound;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.RecentActivity;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.VisibleActivity;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out, commit by commit, what a poller would have read of a table's freshness. */
final class PastFacts {
  private final TableFacts present;
  private final boolean fromDelta;
  private final Map<String, Activity> bySnapshot = new HashMap<>();
  private @Nullable Activity activity;
  private @Nullable String snapshotId;

  PastFacts(TableFacts present, ReadScope scope) {
    this.present = present;
    this.fromDelta = present.deltaLog() != null && VisibleActivity.followsDelta(present, scope);
  }

  /** Whether a commit has been taken, so that there are facts. */
  boolean begun() {
    return activity != null;
  }

  /** The head of the branch after what has been taken; null if that is not known. */
  @Nullable String snapshotId() {
    return snapshotId;
  }

  void take(HistoryEntry entry) {
    if (entry instanceof Change.Commit commit) {
      snapshotId = commit.snapshotId();
    } else if (entry instanceof Change.Rollback rollback) {
      snapshotId = rollback.toSnapshotId();
    }
    if (fromDelta) {
      if (entry instanceof Change.DeltaCommit commit) {
        activity =
            after(
                commit.effect(),
                commit.isLoad(),
                commit.at(),
                commit.engine(),
                commit.version() > 0);
      }
    } else if (entry instanceof Change.Commit commit) {
      boolean hasPast = commit.parentId() != null || !Objects.equals(commit.totalRecords(), 0L);
      activity = after(commit.effect(), commit.isLoad(), commit.at(), commit.engine(), hasPast);
      bySnapshot.put(commit.snapshotId(), activity);
    } else if (entry instanceof Change.Rollback rollback) {
      activity =
          bySnapshot.getOrDefault(rollback.toSnapshotId(), unknownBefore(rollback.at(), true));
    } else if (entry instanceof Change.Gap gap && activity != null) {
      activity = unknownBefore(gap.at(), true);
    }
  }

  private Activity after(
      Change.Effect effect, boolean load, Instant at, @Nullable String engine, boolean hasPast) {
    RecentActivity commit = new RecentActivity();
    commit.add(new LastChange(Bound.EXACT, at), effect, load);
    return commit.after(requireNonNullElse(activity, unknownBefore(at, hasPast)), engine);
  }

  private static Activity unknownBefore(Instant at, boolean hasPast) {
    return Activity.of(new LastChange(hasPast ? Bound.AT_MOST : Bound.NONE, at));
  }

  /** Nothing records a stall of conversion that is over, so only the present one is replayed. */
  TableFacts factsAt(Instant time) {
    Instant stalled =
        Optional.ofNullable(present.deltaLog())
            .map(DeltaFacts.Log::firstAffecting)
            .orElse(Instant.MAX);
    if (present.iceberg() != null && !time.isBefore(stalled)) {
      return present;
    }
    Activity clocks = requireNonNull(activity);
    IcebergFacts iceberg = present.iceberg();
    return new TableFacts(
        null,
        present.branch(),
        iceberg == null ? null : iceberg.withActivity(clocks).withCurrentSnapshotId(snapshotId),
        fromDelta ? inSync(requireNonNull(present.delta()), clocks) : null,
        List.of());
  }

  private static DeltaFacts inSync(DeltaFacts delta, Activity clocks) {
    DeltaFacts.Log log = requireNonNull(delta.log());
    return new DeltaFacts(
        delta.logLocation(),
        log.head(),
        null,
        null,
        new DeltaFacts.Log(
            log.tableId(),
            log.uniformEnabled(),
            log.head(),
            clocks,
            clocks,
            null,
            null,
            log.bookmark()),
        null,
        null);
  }
}
