package io.bergwatch.source.iceberg;

import static java.util.Objects.requireNonNull;

import io.bergwatch.source.avro.AvroFile;
import io.bergwatch.source.storage.Storage;
import java.util.concurrent.atomic.AtomicReference;

/**
 * What a manifest list shows of its snapshot.
 *
 * @param changesFiles whether the snapshot added or deleted any file
 * @param rowsGained the rows in the data files that it added, less those in the ones it deleted
 * @param keepsFiles whether the table still has any file from before it
 */
record ManifestList(boolean changesFiles, long rowsGained, boolean keepsFiles) {
  static ManifestList read(Storage storage, String location, long snapshotId) {
    AtomicReference<ManifestList> sum = new AtomicReference<>(new ManifestList(false, 0, false));
    ListedManifest.forEach(
        AvroFile.read(storage, location, AvroFile.Kind.MANIFEST_LIST),
        manifest -> sum.updateAndGet(list -> list.plus(manifest, snapshotId)));
    return requireNonNull(sum.get());
  }

  private ManifestList plus(ListedManifest manifest, long snapshotId) {
    if (manifest.snapshotId() != snapshotId) {
      return new ManifestList(changesFiles, rowsGained, keepsFiles || manifest.hasLiveFiles());
    }
    return new ManifestList(
        changesFiles || manifest.addsFiles() || manifest.removesFiles(),
        rowsGained + (manifest.holdsDeletes() ? 0 : manifest.rowsGained()),
        keepsFiles || manifest.keepsFiles());
  }
}
