package io.bergwatch.source.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.model.manifest.TimeIndex;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.avro.AvroFile;
import io.bergwatch.source.iceberg.Branch;
import io.bergwatch.source.iceberg.ListedManifest;
import io.bergwatch.source.iceberg.PartitionField;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.support.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * The manifests of one table, during one read. The files that were fetched last are kept, because
 * event times and null counts need the same ones.
 */
final class ManifestFiles {
  static final int MAX_MANIFESTS = 20_000;

  private static final int MAX_KEPT_BYTES = 8 << 20;

  private final Storage storage;
  private final Branch branch;
  private final BooleanSupplier timeIsUp;
  private final Map<String, AvroFile> kept = new LinkedHashMap<>();
  private long keptBytes;
  private int manifestsRead;

  ManifestFiles(Storage storage, Branch branch, BooleanSupplier timeIsUp) {
    this.storage = storage;
    this.branch = branch;
    this.timeIsUp = timeIsUp;
  }

  /** Whether to leave the rest for a later read. Each read gets at least one manifest further. */
  boolean shouldPause() {
    return manifestsRead > 0 && timeIsUp.getAsBoolean();
  }

  /** Lets the next part of the read get one manifest further too. */
  void beginPart() {
    manifestsRead = 0;
  }

  /** The manifests of that snapshot that have live files. */
  List<ListedManifest> list(Branch.Commit commit) {
    if (commit.manifestList() == null) {
      throw new ReadException(
          Reason.UNSUPPORTED,
          "Snapshot %d has no manifest list, or is not among the table's 1,000 newest snapshots. Commit to the branch with a current writer."
              .formatted(commit.snapshotId()));
    }
    String location = branch.paths().resolve(commit.manifestList());
    List<ListedManifest> manifests = new ArrayList<>();
    ListedManifest.forEach(
        fetch(location, AvroFile.Kind.MANIFEST_LIST),
        manifest -> {
          if (manifest.hasLiveFiles()) {
            manifests.add(manifest);
          }
          if (manifests.size() > MAX_MANIFESTS) {
            throw Limits.exceeded(
                location, Text.count(MAX_MANIFESTS, "manifest"), "Rewrite the table's manifests.");
          }
        });
    return manifests;
  }

  /** Visits the live files. An entry is valid only during its visit. */
  void forEachFile(
      ListedManifest manifest, EntryReader.Metrics metrics, Consumer<ManifestEntry> visitor) {
    manifestsRead++;
    fetch(branch.paths().resolve(manifest.path()), AvroFile.Kind.MANIFEST)
        .<ManifestEntry>forEach(
            written -> new EntryReader(written, manifest, metrics),
            entry -> {
              if (entry.isLive()) {
                visitor.accept(entry);
              }
            });
  }

  List<PartitionField> specOf(ListedManifest manifest) {
    List<PartitionField> spec = branch.specs().get(manifest.specId());
    if (spec == null) {
      throw JsonFiles.corrupt(
          branch.paths().metadataLocation(),
          "lacks partition spec " + manifest.specId() + ", which a manifest uses");
    }
    return spec;
  }

  /** What identifies a manifest in a {@link TimeIndex}. */
  static long idOf(ListedManifest manifest) {
    return MurmurHash3.hash128x64(manifest.path().getBytes(UTF_8))[0];
  }

  private AvroFile fetch(String location, AvroFile.Kind kind) {
    AvroFile file = kept.get(location);
    if (file == null) {
      file = AvroFile.read(storage, location, kind);
      kept.put(location, file);
      keptBytes += file.size();
    }
    for (var oldest = kept.values().iterator(); keptBytes > MAX_KEPT_BYTES; oldest.remove()) {
      keptBytes -= oldest.next().size();
    }
    return file;
  }
}
