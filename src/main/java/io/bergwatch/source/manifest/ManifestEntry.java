package io.bergwatch.source.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.source.iceberg.ListedManifest;
import io.bergwatch.source.iceberg.PartitionField;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileContent;
import org.jspecify.annotations.Nullable;

/** A file in a manifest. {@link EntryReader} fills in one instance again for each. */
final class ManifestEntry {
  private static final int ADDED = 1;
  private static final int DELETED = 2;

  private final ListedManifest manifest;
  int status;
  long snapshotId;
  long sequenceNumber;
  int content;
  private ByteBuffer path = ByteBuffer.allocate(0);
  long rows;
  @Nullable Object[] partition = {};
  boolean isDeletionVector;
  @Nullable String referencedDataFile;
  final Map<Integer, Long> nullCounts = new HashMap<>();

  /** Of the one column whose bounds are read. */
  @Nullable ByteBuffer lowerBound;

  @Nullable ByteBuffer upperBound;

  ManifestEntry(ListedManifest manifest) {
    this.manifest = manifest;
  }

  /** Sets each optional field to what its absence means. */
  void reset() {
    snapshotId = manifest.snapshotId();
    sequenceNumber = manifest.sequenceNumber();
    content = FileContent.DATA.id();
    isDeletionVector = false;
    referencedDataFile = null;
    nullCounts.clear();
    lowerBound = null;
    upperBound = null;
  }

  void setPath(ByteBuffer utf8) {
    path = utf8;
  }

  @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
  String path() {
    return new String(path.array(), path.position(), path.remaining(), UTF_8);
  }

  boolean isLive() {
    return status != DELETED;
  }

  /** An entry keeps the status ADDED after its commit, so the snapshot is compared too. */
  boolean wasAddedBy(long snapshot) {
    return status == ADDED && snapshotId == snapshot;
  }

  boolean isEqualityDelete() {
    return content == FileContent.EQUALITY_DELETES.id();
  }

  /** Null if the file has no count for the column, or one that cannot be true. */
  @Nullable Long nulls(int fieldId) {
    Long count = nullCounts.get(fieldId);
    return count != null && count >= 0 && count <= rows ? count : null;
  }

  @Nullable Object partitionValue(PartitionField field) {
    return partition[field.position()];
  }

  /**
   * The same for two files of one spec and one partition. A collision only makes a time less exact.
   */
  int partitionHash(List<PartitionField> spec) {
    int hash = manifest.specId();
    for (PartitionField field : spec) {
      Object value = partitionValue(field);
      hash = 1_000_003 * hash + (value == null ? -1 : PartitionValues.canonical(value).hashCode());
    }
    return hash;
  }
}
