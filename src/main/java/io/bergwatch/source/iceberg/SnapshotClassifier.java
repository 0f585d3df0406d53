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
  private final Map<Long, Effect> fromManifestLists = new HashMap<>();
  private final Map<Long, String> readErrors = new HashMap<>();

  SnapshotClassifier(MetadataFile file, Storage storage) {
    this.file = file;
    this.storage = storage;
  }

  Effect of(Snapshot snapshot) {
    if (snapshot.isReplace()) {
      boolean export =
          snapshot.parentId() == Snapshot.NONE && snapshot.counters() == Snapshot.Counters.ABSENT;
      return export ? Effect.DATA : Effect.MAINTENANCE;
    }
    return switch (snapshot.counters()) {
      case CHANGE -> Effect.DATA;
      case NO_CHANGE -> Effect.EMPTY;
      case TOTALS -> byTotals(snapshot);
      case ZERO_TOTALS -> byManifestList(snapshot, Effect.EMPTY);
      case ABSENT -> byManifestList(snapshot, Effect.DATA);
    };
  }

  private Effect byTotals(Snapshot snapshot) {
    Snapshot parent = file.snapshots().find(snapshot.parentId());
    return parent != null && snapshot.totalsDifferFrom(parent) ? Effect.DATA : Effect.EMPTY;
  }

  private Effect byManifestList(Snapshot snapshot, Effect guess) {
    return file.snapshots()
        .manifestList(snapshot)
        .map(
            list ->
                fromManifestLists.computeIfAbsent(
                    snapshot.id(), id -> readManifestList(file.resolve(list), id, guess)))
        .orElse(guess);
  }

  private Effect readManifestList(String manifestList, long snapshotId, Effect guess) {
    try {
      return ManifestList.showsChange(storage, manifestList, snapshotId)
          ? Effect.DATA
          : Effect.EMPTY;
    } catch (ReadException e) {
      // A guess is stored in the cursor for good, so a temporary outage must fail the read.
      if (e.problem().code().isTransient()) {
        throw e;
      }
      readErrors.put(snapshotId, Text.code(e.problem().code()));
      return guess;
    }
  }

  /** Present if {@link #of} had to guess. */
  Optional<Warning> warningFor(Snapshot snapshot) {
    Effect effect = of(snapshot);
    if (!snapshot.needsManifestList()
        || (fromManifestLists.containsKey(snapshot.id())
            && !readErrors.containsKey(snapshot.id()))) {
      return Optional.empty();
    }
    String message =
        "Snapshot %s does not say what it changed, and its manifest list cannot be read (%s), so it counts as %s. Grant read access to the manifest lists, or upgrade the writer."
            .formatted(
                snapshot.id(),
                readErrors.getOrDefault(snapshot.id(), "not_found"),
                effect == Effect.DATA ? "new data" : "empty");
    return Optional.of(new Warning(UNVERIFIED, message));
  }
}
