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

/** Finds the commits, rollbacks and gaps of a branch in one metadata file. */
final class BranchWalk {
  private final MetadataFile file;
  private final Snapshots snapshots;
  private final String branch;
  private final SnapshotClassifier classifier;
  private final List<HistoryEntry> entries = new ArrayList<>();
  private long head = Snapshot.NONE;
  private Instant reportedUntil;
  private int commits;
  private long nextSequenceNumber;

  /** The ancestors of {@code head}. Computed only when the branch moves to a non-descendant. */
  private @Nullable Set<Long> headAncestors;

  BranchWalk(MetadataFile file, String branch, SnapshotClassifier classifier) {
    this.file = file;
    this.snapshots = file.snapshots();
    this.branch = branch;
    this.classifier = classifier;
    this.reportedUntil = file.updatedAt();
  }

  static long headOf(@Nullable IcebergFacts facts) {
    return facts == null || facts.currentSnapshotId() == null
        ? Snapshot.NONE
        : Long.parseLong(facts.currentSnapshotId());
  }

  /** Reports the newest commits of the branch. Returns true if there are no older ones. */
  boolean reportRecent(int maxCommits) {
    head = snapshots.head(branch);
    for (Snapshot snapshot : snapshots.ancestry(head)) {
      if (entries.size() == maxCommits) {
        Collections.reverse(entries);
        return false;
      }
      entries.add(commit(snapshot, snapshots.visibleAt(snapshot, branch)));
    }
    Collections.reverse(entries);
    return true;
  }

  /** Reports about {@code maxEntries} entries since the cursor. Returns true if all fit. */
  boolean since(IcebergFacts cursor, int maxEntries) {
    head = headOf(cursor);
    reportedUntil = cursor.updatedAt();
    nextSequenceNumber = cursor.sequenceNumber() == null ? 0 : cursor.sequenceNumber() + 1;
    for (Snapshots.LogEntry entry : logEntriesSince(cursor)) {
      if (snapshots.find(entry.snapshotId()) != null
          && !moveTo(entry.snapshotId(), Instant.ofEpochMilli(entry.millis()), maxEntries)) {
        return false;
      }
    }
    return moveTo(snapshots.head(branch), file.updatedAt(), maxEntries);
  }

  /** Searches by position if the log has the cursor's entry, as writers' clocks may differ. */
  private List<Snapshots.LogEntry> logEntriesSince(IcebergFacts cursor) {
    if (cursor.metadataLocation().equals(file.location()) && head == snapshots.head(branch)) {
      return List.of();
    }
    List<Snapshots.LogEntry> log = snapshots.log(branch);
    long seenUntil = cursor.updatedAt().toEpochMilli();
    int position = -1;
    for (int i = 0; i < log.size(); i++) {
      Snapshots.LogEntry entry = log.get(i);
      if (entry.snapshotId() == head && (position < 0 || entry.millis() <= seenUntil)) {
        position = i;
      }
    }
    return position >= 0
        ? log.subList(position + 1, log.size())
        : log.stream().filter(entry -> entry.millis() > seenUntil).toList();
  }

  private boolean moveTo(long target, Instant at, int maxEntries) {
    if (target == head) {
      return true;
    }
    if (entries.size() >= maxEntries) {
      return false;
    }
    Deque<Snapshot> added = pathFromHead(target);
    if (added == null) {
      added = switchAncestry(target, at);
    }
    for (Snapshot snapshot : added) {
      if (entries.size() >= maxEntries) {
        return false;
      }
      Instant visible = snapshots.visibleAt(snapshot, branch);
      entries.add(commit(snapshot, visible));
      commits++;
      head = snapshot.id();
      reportedUntil = visible.isAfter(reportedUntil) ? visible : reportedUntil;
      if (headAncestors != null) {
        headAncestors.add(head);
      }
    }
    reportedUntil = at.isAfter(reportedUntil) ? at : reportedUntil;
    return true;
  }

  /** The snapshots from the head to the target; null if the target is not a descendant. */
  private @Nullable Deque<Snapshot> pathFromHead(long target) {
    Deque<Snapshot> path = new ArrayDeque<>();
    for (Snapshot snapshot : snapshots.ancestry(target)) {
      if (headAncestors != null && headAncestors.contains(snapshot.id())) {
        return null;
      }
      path.addFirst(snapshot);
      if (snapshot.parentId() == head && (head != Snapshot.NONE || !snapshot.hadParent())) {
        return path;
      }
    }
    return null;
  }

  /** Reports a rollback or a gap, and returns the snapshots that are new on the branch. */
  private Deque<Snapshot> switchAncestry(long target, Instant at) {
    Deque<Snapshot> added = new ArrayDeque<>();
    long fork = Snapshot.NONE;
    for (Snapshot snapshot : snapshots.ancestry(target)) {
      if (wasOnBranch(snapshot)) {
        fork = snapshot.id();
        break;
      }
      added.addFirst(snapshot);
    }
    Snapshot first = added.peekFirst();
    if (fork == Snapshot.NONE && first != null && followsMissedCommits(first)) {
      entries.add(
          new Change.Gap(
              snapshots.visibleAt(first, branch),
              "commits before snapshot " + first.id() + " expired before they could be read"));
    } else {
      entries.add(
          new Change.Rollback(
              at, Long.toString(head), fork == Snapshot.NONE ? null : Long.toString(fork)));
    }
    for (Snapshot abandoned : snapshots.ancestry(head)) {
      if (abandoned.id() == fork) {
        break;
      }
      headAncestors().remove(abandoned.id());
    }
    if (fork != Snapshot.NONE && !headAncestors().contains(fork)) {
      headAncestors = null;
    }
    head = fork;
    return added;
  }

  private boolean followsMissedCommits(Snapshot snapshot) {
    boolean next = nextSequenceNumber > 0 && snapshot.sequenceNumber() == nextSequenceNumber;
    return snapshot.hadParent() || (headExpired() && !next);
  }

  /** If the head has expired, only timestamps show which snapshots were already reported. */
  private boolean wasOnBranch(Snapshot snapshot) {
    if (headExpired()) {
      return !snapshots.visibleAt(snapshot, branch).isAfter(reportedUntil);
    }
    return headAncestors().contains(snapshot.id());
  }

  private boolean headExpired() {
    return head != Snapshot.NONE && snapshots.find(head) == null;
  }

  private Set<Long> headAncestors() {
    if (headAncestors == null) {
      headAncestors = new HashSet<>();
      for (Snapshot snapshot : snapshots.ancestry(head)) {
        headAncestors.add(snapshot.id());
      }
    }
    return headAncestors;
  }

  private Change.Commit commit(Snapshot snapshot, Instant at) {
    return snapshot.toCommit(at, classifier.of(snapshot));
  }

  List<HistoryEntry> entries() {
    return entries;
  }

  int commits() {
    return commits;
  }

  /** The last snapshot reached. It is before the file's head if not all entries fit. */
  long head() {
    return head;
  }

  Instant reportedUntil() {
    return reportedUntil;
  }
}
