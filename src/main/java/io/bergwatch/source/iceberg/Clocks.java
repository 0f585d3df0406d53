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

/** Walks a branch back from its head to the last commit, and the last one that changed rows. */
final class Clocks {
  private final MetadataFile file;
  private final String branch;
  private final Effects effects;
  private @Nullable LastChange lastData;
  private @Nullable LastChange lastCommit;
  private int maintenanceSince;
  private int emptySince;
  private @Nullable Warning doubt;

  Clocks(MetadataFile file, String branch, Effects effects) {
    this.file = file;
    this.branch = branch;
    this.effects = effects;
  }

  /**
   * The clocks at that head. What an earlier read knew of an ancestor outlasts expiry.
   *
   * @param known the earlier read, of the same table and branch
   */
  Activity at(long head, @Nullable IcebergFacts known) {
    long knownHead = BranchWalk.headOf(known);
    Activity before = known == null ? null : known.activity();
    boolean remembered = before != null && before.lastData().bound() != Bound.AT_MOST;
    Snapshot oldest = null;
    boolean metKnown = head == knownHead;
    for (Snapshot snapshot : file.snapshots().ancestry(head)) {
      if (lastData != null || (metKnown && remembered)) {
        break;
      }
      count(snapshot);
      oldest = snapshot;
      metKnown |=
          snapshot.parentId() == knownHead && (knownHead != Snapshot.NONE || !snapshot.hadParent());
    }
    Snapshot newest = file.snapshots().find(head);
    String engine = newest == null ? null : newest.engine();
    if (lastData == null && metKnown && remembered) {
      return continuing(requireNonNull(before), engine);
    }
    LastChange data = lastData != null ? lastData : beyond(oldest, metKnown ? before : null);
    return new Activity(
        data, requireNonNullElse(lastCommit, data), maintenanceSince, emptySince, engine);
  }

  private void count(Snapshot snapshot) {
    Effect effect = effects.of(snapshot);
    LastChange change = new LastChange(Bound.EXACT, file.snapshots().visibleAt(snapshot, branch));
    if (doubt == null) {
      doubt = effects.doubtAbout(snapshot).orElse(null);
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

  private Activity continuing(Activity before, @Nullable String engine) {
    return new Activity(
        before.lastData(),
        requireNonNullElse(lastCommit, before.lastCommit()),
        maintenanceSince + before.maintenanceSince(),
        emptySince + before.emptySince(),
        engine);
  }

  /**
   * The walk found no data. A bound must not creep forward as expiry goes on, or it proves nothing.
   */
  private LastChange beyond(@Nullable Snapshot oldest, @Nullable Activity before) {
    if (oldest == null || !oldest.hadParent()) {
      return new LastChange(Bound.NONE, file.oldestTime());
    }
    Instant bound = file.snapshots().visibleAt(oldest, branch);
    return new LastChange(
        Bound.AT_MOST,
        before != null && before.lastData().at().isBefore(bound) ? before.lastData().at() : bound);
  }

  /** Present when the last walk had to guess at a snapshot. */
  Optional<Warning> doubt() {
    return Optional.ofNullable(doubt);
  }
}
