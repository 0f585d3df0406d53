package io.bergwatch.source.iceberg;

import static java.util.stream.Collectors.toCollection;

import io.bergwatch.model.table.IcebergFacts;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the parents of snapshots that name none, as those of Nessie and of Paimon before 2.0. Such
 * a snapshot follows the one whose sequence number is one less.
 */
final class MissingParents {
  /** Within one file. A side branch takes sequence numbers too, so only {@code main} is linked. */
  static List<Snapshot> infer(
      List<Snapshot> snapshots, Collection<Snapshots.LogEntry> log, Map<String, Long> branches) {
    if (snapshots.size() < 2 || snapshots.stream().noneMatch(MissingParents::lacksParent)) {
      return snapshots;
    }
    Set<Long> onMain =
        (log.isEmpty()
                ? snapshots.stream().map(Snapshot::id)
                : log.stream().map(Snapshots.LogEntry::snapshotId))
            .collect(toCollection(HashSet::new));
    if (log.isEmpty()) {
      branches.values().stream()
          .filter(id -> !id.equals(branches.get(Snapshots.MAIN)))
          .forEach(onMain::remove);
    }
    Map<Long, Long> idBySequence = new HashMap<>();
    snapshots.stream()
        .filter(each -> onMain.contains(each.id()))
        .forEach(each -> idBySequence.put(each.sequenceNumber(), each.id()));
    return snapshots.stream()
        .map(
            snapshot -> {
              Long parent = idBySequence.get(snapshot.sequenceNumber() - 1);
              return parent != null && lacksParent(snapshot) && onMain.contains(snapshot.id())
                  ? snapshot.following(parent)
                  : snapshot;
            })
        .toList();
  }

  private static boolean lacksParent(Snapshot snapshot) {
    return snapshot.parentId() == Snapshot.NONE
        && snapshot.sequenceNumber() > 1
        && !snapshot.startsFromNothing();
  }

  /** Between the head of the last read, which the file no longer holds, and the next snapshot. */
  static MetadataFile inferAfter(
      IcebergFacts cursor, MetadataFile file, SnapshotClassifier classifier) {
    long head = BranchWalk.headOf(cursor);
    Long sequenceNumber = cursor.sequenceNumber();
    if (sequenceNumber == null || file.snapshots().find(head) != null) {
      return file;
    }
    boolean wasEmpty = Long.valueOf(0).equals(cursor.footprint().records());
    return file.snapshots()
        .withSequenceNumber(sequenceNumber + 1)
        .filter(next -> next.parentId() == Snapshot.NONE)
        .filter(next -> wasEmpty || !classifier.replacesTable(next))
        .map(next -> file.withSnapshots(file.snapshots().replacing(next.following(head))))
        .orElse(file);
  }
}
