package io.bergwatch.source.iceberg;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.LastChange.Bound;
import io.bergwatch.model.table.RecentActivity;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.storage.Timestamps;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Walks a branch back from its head to find the last commit, data change and load. */
final class ActivityFinder {
  private static final String INVALID_TIME = "invalid_time";

  private final MetadataFile file;
  private final String branch;
  private final SnapshotClassifier classifier;
  private final RecentActivity recent = new RecentActivity();
  private @Nullable Warning warning;

  ActivityFinder(MetadataFile file, String branch, SnapshotClassifier classifier) {
    this.file = file;
    this.branch = branch;
    this.classifier = classifier;
  }

  /** Whether the warning is one of this class's, which stand until the next data change. */
  static boolean raises(Warning warning) {
    return warning.code().equals(SnapshotClassifier.UNVERIFIED)
        || warning.code().equals(INVALID_TIME);
  }

  /**
   * The activity at that head. Times from an earlier read survive snapshot expiry.
   *
   * @param known the earlier read, of the same table and branch. If it has no last load, the
   *     snapshots that it covers are walked again.
   */
  Activity at(long head, @Nullable IcebergFacts known) {
    long knownHead = BranchWalk.headOf(known);
    boolean stopsAtKnownHead = known != null && known.activity().lastLoad() != null;
    boolean reachedKnownHead = head == knownHead;
    Snapshot oldest = null;
    for (Snapshot snapshot : file.snapshots().ancestry(head)) {
      if (recent.isComplete() || (reachedKnownHead && stopsAtKnownHead)) {
        break;
      }
      count(snapshot);
      oldest = snapshot;
      reachedKnownHead |=
          snapshot.parentId() == knownHead && (knownHead != Snapshot.NONE || !snapshot.hadParent());
    }
    Activity earlier =
        reachedKnownHead && stopsAtKnownHead
            ? requireNonNull(known).activity()
            : before(oldest, known, reachedKnownHead);
    Snapshot newest = file.snapshots().find(head);
    return recent.after(earlier, newest == null ? null : newest.engine());
  }

  private void count(Snapshot snapshot) {
    Change.Commit commit =
        snapshot.toCommit(file.snapshots().visibleAt(snapshot, branch), classifier.of(snapshot));
    if (warning == null) {
      warning = classifier.warningFor(snapshot).orElse(null);
    }
    recent.add(checked(Bound.EXACT, commit.at()), commit.effect(), commit.isLoad());
  }

  /** What is known of the time before the oldest snapshot that was walked. */
  private Activity before(@Nullable Snapshot oldest, @Nullable IcebergFacts known, boolean noGap) {
    if (oldest == null || !oldest.hadParent()) {
      return Activity.of(
          recent.isComplete()
              ? new LastChange(Bound.NONE, file.oldestTime())
              : checked(Bound.NONE, file.oldestTime()));
    }
    Activity bounds =
        Activity.of(checked(Bound.AT_MOST, file.snapshots().visibleAt(oldest, branch)));
    if (known == null || (!noGap && rowsDiffer(known, oldest))) {
      return bounds;
    }
    // A bound that moved with each gap would keep an idle table from ever being stale.
    return bounds.combine(
        known.activity(),
        (bound, remembered) -> {
          LastChange kept = noGap ? remembered : new LastChange(Bound.AT_MOST, remembered.at());
          return kept.at().isBefore(bound.at()) ? kept : bound;
        });
  }

  /** Whether the totals show that rows changed in the commits missed before that snapshot. */
  private static boolean rowsDiffer(IcebergFacts known, Snapshot next) {
    if (known.currentSnapshotId() == null) {
      return next.recordsBefore() != 0;
    }
    Long records = known.footprint().records();
    Long deleteFiles = known.footprint().deleteFiles();
    return (records != null
            && next.recordsBefore() != Snapshot.NONE
            && records != next.recordsBefore())
        || (deleteFiles != null && next.totalDeleteFiles() > deleteFiles);
  }

  /** Of a change with an absurd time, it is known only that it has happened by now. */
  private LastChange checked(Bound bound, Instant time) {
    if (Timestamps.isPlausible(time)) {
      return new LastChange(bound, time);
    }
    String message =
        "A commit has a timestamp that is impossible in any unit, so it is known only that it was made before it was first seen. Check the writer's clock and version.";
    warning = new Warning(INVALID_TIME, message);
    return new LastChange(Bound.AT_MOST, Instant.now().truncatedTo(ChronoUnit.MILLIS));
  }

  /** Present if the walk had to guess whether, or when, a snapshot changed rows. */
  Optional<Warning> warning() {
    return Optional.ofNullable(warning);
  }
}
