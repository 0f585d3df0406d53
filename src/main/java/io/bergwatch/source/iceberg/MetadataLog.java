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
 * The metadata files that lead up to the current one, by the word of each {@code metadata-log}. A
 * schema changes without a snapshot, so only these files show a change that was made and undone.
 *
 * @param stops oldest first, without the current file
 * @param unbroken whether the first of them follows the cursor's file directly
 */
record MetadataLog(List<Stop> stops, boolean unbroken) {
  private static final int MOST_STOPS = 1_000;
  private static final int MOST_LOGS = 100;

  /**
   * One file.
   *
   * @param plainCommitUnder when a later file shows that this one added a snapshot under that
   *     layout, and still holds the snapshot; else null
   */
  record Stop(String location, @Nullable String plainCommitUnder) {
    /** Most files are a commit and no more, and a large table's are dear to read. */
    boolean tellsNothingNew(IcebergFacts facts) {
      return layoutKey(facts.schemaDigest(), facts.ids(), facts.formatVersion())
          .equals(plainCommitUnder);
    }
  }

  /** Follows the logs back to the cursor or, with none, as far as they go. */
  static MetadataLog to(
      MetadataFile current, @Nullable IcebergFacts cursor, String branch, Storage storage) {
    String goal = cursor == null ? null : Locations.name(cursor.metadataLocation());
    Deque<Stop> stops = new ArrayDeque<>();
    Set<String> seen = new HashSet<>(Set.of(current.name()));
    MetadataFile witness = current;
    for (int logs = 0; witness != null && !witness.name().equals(goal); logs++) {
      List<MetadataFile.Predecessor> log = witness.predecessors();
      boolean namesGoal = log.stream().anyMatch(entry -> entry.name().equals(goal));
      NavigableSet<Instant> commits = commitTimes(witness, branch);
      for (int i = log.size() - 1; i >= 0; i--) {
        MetadataFile.Predecessor entry = log.get(i);
        boolean passed =
            cursor != null && !namesGoal && !entry.updatedAt().isAfter(cursor.updatedAt());
        if (entry.name().equals(goal)
            || passed
            || stops.size() == MOST_STOPS
            || !seen.add(entry.name())) {
          return new MetadataLog(List.copyOf(stops), entry.name().equals(goal));
        }
        Instant commit = commits.floor(entry.updatedAt());
        boolean plain = i > 0 && commit != null && commit.isAfter(log.get(i - 1).updatedAt());
        stops.addFirst(
            new Stop(witness.resolve(entry.writtenAs()), plain ? layoutKey(witness) : null));
      }
      witness =
          log.isEmpty() || logs == MOST_LOGS
              ? null
              : read(stops.getFirst(), current, storage).orElse(null);
    }
    return new MetadataLog(List.copyOf(stops), witness != null);
  }

  /**
   * Empty when the file is gone or damaged, or another table has since written one of that name.
   */
  static Optional<MetadataFile> read(Stop stop, MetadataFile current, Storage storage) {
    try {
      return Optional.of(MetadataFile.read(storage, stop.location()))
          .filter(file -> file.tableUuid() == null || file.tableUuid().equals(current.tableUuid()));
    } catch (ReadException e) {
      // A REST catalog is watched well enough by one who has no credentials for its storage.
      if (e.problem().code().passing()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Of the commits within the reach of the file's log that were made with its current schema. */
  private static NavigableSet<Instant> commitTimes(MetadataFile file, String branch) {
    NavigableSet<Instant> times = new TreeSet<>();
    for (Snapshot snapshot : file.snapshots().ancestry(file.snapshots().head(branch))) {
      if (times.size() == file.log().size()) {
        break;
      }
      // PyIceberg's expiry erases a parent's id, which the snapshot's own file still shows.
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
