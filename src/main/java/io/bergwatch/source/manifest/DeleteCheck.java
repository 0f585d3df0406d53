package io.bergwatch.source.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.bergwatch.model.manifest.TimeIndex.DataFile;
import io.bergwatch.model.manifest.TimeIndex.Deletes;
import io.bergwatch.source.iceberg.ListedManifest;
import io.bergwatch.source.iceberg.PartitionField;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Comparators;

/**
 * Finds the delete files that may apply to some data files, by the rules of Iceberg's scan
 * planning.
 */
final class DeleteCheck {
  private static final int FILE_PATH = MetadataColumns.DELETE_FILE_PATH.fieldId();

  private final Map<String, DataFile> byPath = new HashMap<>();
  private final Map<Integer, List<String>> pathsByPartition = new HashMap<>();

  private DeleteCheck(Collection<DataFile> files) {
    for (DataFile file : files) {
      if (byPath.putIfAbsent(
              file.path(), file.withDeletes(requireNonNullElse(file.deletes(), Deletes.NONE)))
          == null) {
        pathsByPartition
            .computeIfAbsent(file.partition(), partition -> new ArrayList<>())
            .add(file.path());
      }
    }
  }

  /**
   * The files' deletes by path, with those in these manifests added. A manifest that is older than
   * every file is not read.
   */
  static Map<String, Deletes> run(
      Collection<DataFile> files, List<ListedManifest> manifests, ManifestFiles source) {
    DeleteCheck check = new DeleteCheck(files);
    for (ListedManifest manifest : manifests) {
      if (check.byPath.values().stream()
          .anyMatch(file -> file.sequenceNumber() <= manifest.sequenceNumber())) {
        List<PartitionField> spec = source.specOf(manifest);
        source.forEachFile(
            manifest,
            new EntryReader.Metrics(FILE_PATH, false),
            delete -> check.apply(delete, spec));
      }
    }
    return check.byPath.values().stream()
        .collect(toMap(DataFile::path, file -> requireNonNull(file.deletes())));
  }

  private void apply(ManifestEntry delete, List<PartitionField> spec) {
    Collection<String> paths;
    if (delete.isEqualityDelete() && spec.isEmpty()) {
      paths = byPath.keySet();
    } else if (!delete.isEqualityDelete() && delete.referencedDataFile != null) {
      paths = List.of(delete.referencedDataFile);
    } else {
      paths = pathsByPartition.getOrDefault(delete.partitionHash(spec), List.of());
    }
    paths.forEach(path -> byPath.computeIfPresent(path, (same, file) -> after(delete, file)));
  }

  private static DataFile after(ManifestEntry delete, DataFile file) {
    boolean applies =
        delete.isEqualityDelete()
            ? file.sequenceNumber() < delete.sequenceNumber
            : file.sequenceNumber() <= delete.sequenceNumber && mayName(delete, file.path());
    if (!applies) {
      return file;
    }
    Deletes before = requireNonNull(file.deletes());
    // One row of an equality delete can match every row of the file.
    long rows =
        delete.isEqualityDelete() ? file.rows() : Math.max(1, Math.min(file.rows(), delete.rows));
    return file.withDeletes(
        new Deletes(
            Math.min(file.rows(), before.rows() + rows),
            before.emptied() || (delete.isDeletionVector && delete.rows == file.rows())));
  }

  /** A position delete of format version 2 may name its files only by the bounds of their paths. */
  private static boolean mayName(ManifestEntry delete, String path) {
    ByteBuffer lower = delete.lowerBound;
    ByteBuffer upper = delete.upperBound;
    ByteBuffer bytes = UTF_8.encode(path);
    Comparator<ByteBuffer> order = Comparators.unsignedBytes();
    return (lower == null || order.compare(lower, bytes) <= 0)
        && (upper == null || order.compare(bytes, upper) <= 0);
  }
}
