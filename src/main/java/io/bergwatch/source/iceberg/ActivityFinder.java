package io.bergwatch.source.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change.Effect;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.LastChange.Bound;
import io.bergwatch.model.table.Warning;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Walks a branch back from its head to find the last commit and the last data change. */
final class ActivityFinder {
  private final MetadataFile file;
  private final String branch;
  private final SnapshotClassifier classifier;
  private @Nullable LastChange lastData;
  private @Nullable LastChange lastCommit;
  private int maintenanceSince;
  private int emptySince;
  private @Nullable Warning warning;

  ActivityFinder(MetadataFile file, String branch, SnapshotClassifier classifier) {
    this.file = file;
    this.branch = branch;
    this.classifier = classifier;
  }

  /**
   * The activity at that head. Times from an earlier read survive snapshot expiry.
   *
   * @param known the earlier read, of the same table and branch
   */
  Activity at(long head, @Nullable IcebergFacts known) {
    long knownHead = BranchWalk.headOf(known);
    Activity before = known == null ? null : known.activity();
    boolean knownIsExact = before != null && before.lastData().bound() != Bound.AT_MOST;
    Snapshot oldest = null;
    boolean reachedKnownHead = head == knownHead;
    for (Snapshot snapshot : file.snapshots().ancestry(head)) {
      if (lastData != null || (reachedKnownHead && knownIsExact)) {
        break;
      }
      count(snapshot);
      oldest = snapshot;
      reachedKnownHead |=
          snapshot.parentId() == knownHead && (knownHead != Snapshot.NONE || !snapshot.hadParent());
    }
    Snapshot newest = file.snapshots().find(head);
    String engine = newest == null ? null : newest.engine();
    if (lastData == null && reachedKnownHead && knownIsExact) {
      return addedTo(requireNonNull(before), engine);
    }
    LastChange data =
        lastData != null ? lastData : withoutDataCommit(oldest, reachedKnownHead ? before : null);
    return new Activity(
        data, requireNonNullElse(lastCommit, data), maintenanceSince, emptySince, engine);
  }

  private void count(Snapshot snapshot) {
    Effect effect = classifier.of(snapshot);
    LastChange change = new LastChange(Bound.EXACT, file.snapshots().visibleAt(snapshot, branch));
    if (warning == null) {
      warning = classifier.warningFor(snapshot).orElse(null);
    }
    if (lastCommit == null && effect != Effect.MAINTENANCE) {
      lastCommit = change;
    }
    switch (effect) {
      case DATA -> lastData = change;
      case MAINTENANCE -> maintenanceSince++;
      case EMPTY -> emptySince++;
    }
  }

  private Activity addedTo(Activity before, @Nullable String engine) {
    return new Activity(
        before.lastData(),
        requireNonNullElse(lastCommit, before.lastCommit()),
        maintenanceSince + before.maintenanceSince(),
        emptySince + before.emptySince(),
        engine);
  }

  /** No data commit was found. An upper bound must not move forward as snapshots expire. */
  private LastChange withoutDataCommit(@Nullable Snapshot oldest, @Nullable Activity before) {
    if (oldest == null || !oldest.hadParent()) {
      return new LastChange(Bound.NONE, file.oldestTime());
    }
    Instant bound = file.snapshots().visibleAt(oldest, branch);
    return new LastChange(
        Bound.AT_MOST,
        before != null && before.lastData().at().isBefore(bound) ? before.lastData().at() : bound);
  }

  /** Present if the walk had to guess whether a snapshot changed rows. */
  Optional<Warning> warning() {
    return Optional.ofNullable(warning);
  }
}
