package io.bergwatch.source.iceberg;

import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.IcebergFacts;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows a branch through one metadata file, from where a cursor left it: commits, rollbacks,
 * gaps.
 */
final class BranchWalk {
  private final MetadataFile file;
  private final Snapshots snapshots;
  private final String branch;
  private final Effects effects;
  private final List<HistoryEntry> entries = new ArrayList<>();
  private long head = Snapshot.NONE;
  private Instant reached;
  private int commits;

  /** The ancestry of {@code head}, worked out only when the branch leaves it. */
  private @Nullable Set<Long> line;

  BranchWalk(MetadataFile file, String branch, Effects effects) {
    this.file = file;
    this.snapshots = file.snapshots();
    this.branch = branch;
    this.effects = effects;
    this.reached = file.updatedAt();
  }

  static long headOf(@Nullable IcebergFacts facts) {
    return facts == null || facts.currentSnapshotId() == null
        ? Snapshot.NONE
        : Long.parseLong(facts.currentSnapshotId());
  }

  /** Reports the newest commits of the branch as it stands. Returns whether that is all of them. */
  boolean recent(int most) {
    head = snapshots.head(branch);
    for (Snapshot snapshot : snapshots.ancestry(head)) {
      if (entries.size() == most) {
        Collections.reverse(entries);
        return false;
      }
      entries.add(commit(snapshot, snapshots.visibleAt(snapshot, branch)));
    }
    Collections.reverse(entries);
    return true;
  }

  /**
   * Reports what happened since the cursor, in about {@code room} entries. Returns whether all fit.
   */
  boolean since(IcebergFacts cursor, int room) {
    head = headOf(cursor);
    reached = cursor.updatedAt();
    for (Snapshots.Move move : movesSince(cursor)) {
      if (snapshots.find(move.snapshotId()) != null
          && !moveTo(move.snapshotId(), Instant.ofEpochMilli(move.millis()), room)) {
        return false;
      }
    }
    return moveTo(snapshots.head(branch), file.updatedAt(), room);
  }

  /** By position where the log still has the cursor's entry, since writers' clocks may disagree. */
  private List<Snapshots.Move> movesSince(IcebergFacts cursor) {
    if (cursor.metadataLocation().equals(file.location()) && head == snapshots.head(branch)) {
      return List.of();
    }
    List<Snapshots.Move> moves = snapshots.moves(branch);
    long seenUntil = cursor.updatedAt().toEpochMilli();
    int position = -1;
    for (int i = 0; i < moves.size(); i++) {
      Snapshots.Move move = moves.get(i);
      if (move.snapshotId() == head && (position < 0 || move.millis() <= seenUntil)) {
        position = i;
      }
    }
    return position >= 0
        ? moves.subList(position + 1, moves.size())
        : moves.stream().filter(move -> move.millis() > seenUntil).toList();
  }

  private boolean moveTo(long target, Instant at, int room) {
    if (target == head) {
      return true;
    }
    if (entries.size() >= room) {
      return false;
    }
    Deque<Snapshot> entering = descentTo(target);
    if (entering == null) {
      entering = leaveFor(target, at);
    }
    for (Snapshot snapshot : entering) {
      if (entries.size() >= room) {
        return false;
      }
      Instant visible = snapshots.visibleAt(snapshot, branch);
      entries.add(commit(snapshot, visible));
      commits++;
      head = snapshot.id();
      reached = visible.isAfter(reached) ? visible : reached;
      if (line != null) {
        line.add(head);
      }
    }
    reached = at.isAfter(reached) ? at : reached;
    return true;
  }

  /**
   * The snapshots that lead from the head to the target; null if it does not descend from there.
   */
  private @Nullable Deque<Snapshot> descentTo(long target) {
    Deque<Snapshot> descent = new ArrayDeque<>();
    for (Snapshot snapshot : snapshots.ancestry(target)) {
      if (line != null && line.contains(snapshot.id())) {
        return null;
      }
      descent.addFirst(snapshot);
      if (snapshot.parentId() == head && (head != Snapshot.NONE || !snapshot.hadParent())) {
        return descent;
      }
    }
    return null;
  }

  /** Reports how the branch left its line, and returns the snapshots that are new on it. */
  private Deque<Snapshot> leaveFor(long target, Instant at) {
    Deque<Snapshot> entering = new ArrayDeque<>();
    long fork = Snapshot.NONE;
    for (Snapshot snapshot : snapshots.ancestry(target)) {
      if (wasOnBranch(snapshot)) {
        fork = snapshot.id();
        break;
      }
      entering.addFirst(snapshot);
    }
    Snapshot first = entering.peekFirst();
    if (fork == Snapshot.NONE && first != null && (first.hadParent() || headExpired())) {
      entries.add(
          new Change.Gap(
              snapshots.visibleAt(first, branch),
              "commits before snapshot " + first.id() + " expired before they could be read"));
    } else {
      entries.add(
          new Change.Rollback(
              at, Long.toString(head), fork == Snapshot.NONE ? null : Long.toString(fork)));
    }
    for (Snapshot left : snapshots.ancestry(head)) {
      if (left.id() == fork) {
        break;
      }
      line().remove(left.id());
    }
    if (fork != Snapshot.NONE && !line().contains(fork)) {
      line = null;
    }
    head = fork;
    return entering;
  }

  /** Once the head itself has expired, only the time tells which snapshots were seen already. */
  private boolean wasOnBranch(Snapshot snapshot) {
    if (headExpired()) {
      return !snapshots.visibleAt(snapshot, branch).isAfter(reached);
    }
    return line().contains(snapshot.id());
  }

  private boolean headExpired() {
    return head != Snapshot.NONE && snapshots.find(head) == null;
  }

  private Set<Long> line() {
    if (line == null) {
      line = new HashSet<>();
      for (Snapshot snapshot : snapshots.ancestry(head)) {
        line.add(snapshot.id());
      }
    }
    return line;
  }

  private Change.Commit commit(Snapshot snapshot, Instant at) {
    return new Change.Commit(
        at,
        Long.toString(snapshot.id()),
        snapshot.parentId() == Snapshot.NONE ? null : Long.toString(snapshot.parentId()),
        snapshot.operation(),
        effects.of(snapshot),
        Snapshot.known(snapshot.addedRecords()),
        Snapshot.known(snapshot.deletedRecords()),
        Snapshot.known(snapshot.positionDeletes()),
        Snapshot.known(snapshot.totalRecords()),
        snapshot.engine());
  }

  List<HistoryEntry> entries() {
    return entries;
  }

  int commits() {
    return commits;
  }

  /** Where the walk stands, which is short of the file's head when it ran out of room. */
  long head() {
    return head;
  }

  /** The time up to which the walk has reported. */
  Instant reached() {
    return reached;
  }
}
