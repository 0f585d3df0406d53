package io.bergwatch.source.iceberg;

import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The metadata files before the current one, according to each {@code metadata-log}. A schema
 * change makes no snapshot, so only these files show a change that was later undone.
 *
 * @param files oldest first, without the current file
 * @param reachesCursor whether the first of them follows the cursor's file directly
 */
record MetadataLog(List<Entry> files, boolean reachesCursor) {
  private static final int MAX_FILES = 1_000;
  private static final int MAX_LOGS = 100;

  /**
   * One earlier metadata file.
   *
   * @param commitLayout the layout in use, if a later file shows that this one only added a
   *     snapshot and still has that snapshot; otherwise null
   */
  record Entry(String location, @Nullable String commitLayout) {
    /** Most files only add a commit, and those of a large table are expensive to read. */
    boolean canBeSkipped(IcebergFacts facts) {
      return layoutKey(facts.schemaDigest(), facts.ids(), facts.formatVersion())
          .equals(commitLayout);
    }
  }

  /** Follows the logs back to the cursor, or to the oldest file if there is no cursor. */
  static MetadataLog to(
      MetadataFile current, @Nullable IcebergFacts cursor, String branch, Storage storage) {
    String cursorFile = cursor == null ? null : Locations.name(cursor.metadataLocation());
    Deque<Entry> files = new ArrayDeque<>();
    Set<String> seen = new HashSet<>(Set.of(current.name()));
    MetadataFile laterFile = current;
    for (int logs = 0; laterFile != null && !laterFile.name().equals(cursorFile); logs++) {
      List<MetadataFile.Predecessor> log = laterFile.predecessors();
      boolean hasCursorFile = log.stream().anyMatch(entry -> entry.name().equals(cursorFile));
      NavigableSet<Instant> commits = commitTimes(laterFile, branch);
      for (int i = log.size() - 1; i >= 0; i--) {
        MetadataFile.Predecessor entry = log.get(i);
        boolean beforeCursor =
            cursor != null && !hasCursorFile && !entry.updatedAt().isAfter(cursor.updatedAt());
        if (entry.name().equals(cursorFile)
            || beforeCursor
            || files.size() == MAX_FILES
            || !seen.add(entry.name())) {
          return new MetadataLog(List.copyOf(files), entry.name().equals(cursorFile));
        }
        Instant commit = commits.floor(entry.updatedAt());
        boolean onlyCommit = i > 0 && commit != null && commit.isAfter(log.get(i - 1).updatedAt());
        files.addFirst(
            new Entry(
                laterFile.paths().resolve(entry.writtenPath()),
                onlyCommit ? layoutKey(laterFile) : null));
      }
      laterFile =
          log.isEmpty() || logs == MAX_LOGS
              ? null
              : read(files.getFirst(), current, storage).orElse(null);
    }
    return new MetadataLog(List.copyOf(files), laterFile != null);
  }

  /** Empty if the file is missing or damaged, or now belongs to another table. */
  static Optional<MetadataFile> read(Entry entry, MetadataFile current, Storage storage) {
    try {
      return Optional.of(MetadataFile.read(storage, entry.location()))
          .filter(file -> file.tableUuid() == null || file.tableUuid().equals(current.tableUuid()));
    } catch (ReadException e) {
      // Only an outage fails the read: a REST catalog can be monitored without storage access.
      if (e.problem().code().isTransient()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** The times of the commits that the file's log covers and that use its current schema. */
  private static NavigableSet<Instant> commitTimes(MetadataFile file, String branch) {
    NavigableSet<Instant> times = new TreeSet<>();
    for (Snapshot snapshot : file.snapshots().ancestry(file.snapshots().head(branch))) {
      if (times.size() == file.log().size()) {
        break;
      }
      // PyIceberg's expiry erases the parent id, so only the snapshot's own file still has it.
      boolean linked = file.snapshots().find(snapshot.parentId()) != null;
      if (linked
          && (snapshot.schemaId() == file.layout().schemaId()
              || !file.layout().hasAlternatives())) {
        times.add(Instant.ofEpochMilli(snapshot.millis()));
      }
    }
    return times;
  }

  private static String layoutKey(MetadataFile file) {
    return layoutKey(file.layout().schemaDigest(), file.layout().ids(), file.formatVersion());
  }

  private static String layoutKey(String schemaDigest, IcebergFacts.Ids ids, int formatVersion) {
    return schemaDigest + " " + ids.partitionSpec() + " " + ids.sortOrder() + " " + formatVersion;
  }
}
