package io.bergwatch.source.iceberg;

import io.bergwatch.model.table.Change.Effect;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.support.text.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Classifies each snapshot of a file as data, maintenance or empty. */
final class SnapshotClassifier {
  static final String UNVERIFIED = "unverified_commit";

  private final MetadataFile file;
  private final Storage storage;
  private final Map<Long, Optional<ManifestList>> manifestLists = new HashMap<>();
  private final Map<Long, String> readErrors = new HashMap<>();

  SnapshotClassifier(MetadataFile file, Storage storage) {
    this.file = file;
    this.storage = storage;
  }

  Effect of(Snapshot snapshot) {
    Optional<ManifestList> list =
        snapshot.needsManifestList() ? manifestList(snapshot) : Optional.empty();
    if (snapshot.isReplace()) {
      // Paimon's readers get the rows of a load only when it is compacted.
      return isExport(snapshot, list.isPresent())
              || list.map(ManifestList::rowsGained).orElse(0L) > 0
          ? Effect.DATA
          : Effect.MAINTENANCE;
    }
    return list.map(ManifestList::changesFiles).orElseGet(() -> changesRowsBySummary(snapshot))
        ? Effect.DATA
        : Effect.EMPTY;
  }

  /** BigQuery exports a whole table as a {@code replace} with no parent and no counters. */
  private static boolean isExport(Snapshot snapshot, boolean listIsReadable) {
    return snapshot.counters() == Snapshot.Counters.ABSENT
        && (snapshot.parentId() == Snapshot.NONE || (snapshot.parentInferred() && !listIsReadable));
  }

  private boolean changesRowsBySummary(Snapshot snapshot) {
    Snapshot parent = file.snapshots().find(snapshot.parentId());
    return switch (snapshot.counters()) {
      case CHANGE, ABSENT -> true;
      case NO_CHANGE, ZERO_TOTALS -> false;
      case TOTALS -> parent == null ? !snapshot.hadParent() : snapshot.totalsDifferFrom(parent);
    };
  }

  /** Whether it discarded all earlier rows. Some writers' totals start from zero at each commit. */
  boolean replacesTable(Snapshot snapshot) {
    return snapshot.startsFromNothing()
        && (snapshot.byJavaLibrary()
            || manifestList(snapshot).filter(list -> !list.keepsFiles()).isPresent());
  }

  private Optional<ManifestList> manifestList(Snapshot snapshot) {
    return manifestLists.computeIfAbsent(
        snapshot.id(),
        id ->
            file.snapshots()
                .manifestList(snapshot)
                .flatMap(path -> read(file.paths().resolve(path), id)));
  }

  private Optional<ManifestList> read(String manifestList, long snapshotId) {
    try {
      return Optional.of(ManifestList.read(storage, manifestList, snapshotId));
    } catch (ReadException e) {
      // A guess is stored in the cursor for good, so a temporary outage must fail the read.
      if (e.problem().code().isTransient()) {
        throw e;
      }
      readErrors.put(snapshotId, Text.code(e.problem().code()));
      return Optional.empty();
    }
  }

  /** Present if {@link #of} had to guess. */
  Optional<Warning> warningFor(Snapshot snapshot) {
    boolean summarySuffices =
        snapshot.isReplace()
            || !snapshot.needsManifestList()
            || snapshot.counters() == Snapshot.Counters.TOTALS;
    if (summarySuffices || manifestList(snapshot).isPresent()) {
      return Optional.empty();
    }
    String message =
        "Snapshot %s does not say what it changed, and its manifest list cannot be read (%s), so it counts as %s. Grant read access to the manifest lists, or upgrade the writer."
            .formatted(
                snapshot.id(),
                readErrors.getOrDefault(snapshot.id(), "not_found"),
                of(snapshot) == Effect.DATA ? "new data" : "empty");
    return Optional.of(new Warning(UNVERIFIED, message));
  }
}
