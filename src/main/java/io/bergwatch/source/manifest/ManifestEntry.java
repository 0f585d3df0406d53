package io.bergwatch.source.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.apache.iceberg.types.Types.NestedField.optional;

import io.bergwatch.source.iceberg.AvroFile;
import io.bergwatch.source.iceberg.ListedManifest;
import io.bergwatch.source.iceberg.PartitionField;
import io.bergwatch.support.text.Digest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A live file in a manifest. It is valid only while it is being visited. */
final class ManifestEntry {
  private static final int ADDED = 1;
  private static final int DELETED = 2;
  private static final int FIRST_PARTITION_FIELD_ID = 1_000;

  // The positions of the fields of data_file in the projection.
  private static final int CONTENT = 0;
  private static final int PATH = 1;
  private static final int RECORD_COUNT = 2;
  private static final int NULL_COUNTS = 3;
  private static final int LOWER_BOUNDS = 4;
  private static final int UPPER_BOUNDS = 5;
  private static final int REFERENCED_DATA_FILE = 6;
  private static final int CONTENT_OFFSET = 7;
  private static final int PARTITION = 8;

  private final ListedManifest manifest;
  private final StructLike entry;
  private final StructLike file;

  private ManifestEntry(ListedManifest manifest, StructLike entry) {
    this.manifest = manifest;
    this.entry = entry;
    this.file = entry.get(3, StructLike.class);
  }

  static void forEach(AvroFile file, ListedManifest manifest, Consumer<ManifestEntry> visitor) {
    file.forEach(
        ManifestEntry::projection,
        record -> {
          if (record.get(0, Integer.class) != DELETED) {
            visitor.accept(new ManifestEntry(manifest, record));
          }
        });
  }

  private static AvroFile.Projection projection(org.apache.avro.Schema written) {
    List<NestedField> partition = new ArrayList<>();
    for (var field :
        written.getField("data_file").schema().getField("partition").schema().getFields()) {
      int id =
          field.getObjectProp("field-id") instanceof Number number
              ? number.intValue()
              : FIRST_PARTITION_FIELD_ID + field.pos();
      // Iceberg decodes a value by the type that it was written with, whichever is given here.
      partition.add(optional(id, field.name(), Types.UnknownType.get()));
    }
    Types.StructType file =
        Types.StructType.of(
            DataFile.CONTENT,
            DataFile.FILE_PATH,
            DataFile.RECORD_COUNT,
            DataFile.NULL_VALUE_COUNTS,
            DataFile.LOWER_BOUNDS,
            DataFile.UPPER_BOUNDS,
            DataFile.REFERENCED_DATA_FILE,
            DataFile.CONTENT_OFFSET,
            optional(
                DataFile.PARTITION_ID, DataFile.PARTITION_NAME, Types.StructType.of(partition)));
    Schema entry =
        new Schema(
            optional(0, "status", Types.IntegerType.get()),
            optional(1, "snapshot_id", Types.LongType.get()),
            optional(3, "sequence_number", Types.LongType.get()),
            optional(2, "data_file", file));
    return new AvroFile.Projection(entry, MappingUtil.create(entry));
  }

  /** An entry keeps the status ADDED after its commit, so the snapshot is compared too. */
  boolean wasAddedBy(long snapshotId) {
    return entry.get(0, Integer.class) == ADDED && snapshotId() == snapshotId;
  }

  long snapshotId() {
    return requireNonNullElse(entry.get(1, Long.class), manifest.snapshotId());
  }

  long sequenceNumber() {
    return requireNonNullElse(entry.get(2, Long.class), manifest.sequenceNumber());
  }

  String path() {
    return requireNonNull(get(PATH, String.class));
  }

  long rows() {
    return requireNonNull(get(RECORD_COUNT, Long.class));
  }

  boolean isEqualityDelete() {
    return Objects.equals(get(CONTENT, Integer.class), FileContent.EQUALITY_DELETES.id());
  }

  boolean isDeletionVector() {
    return get(CONTENT_OFFSET, Long.class) != null;
  }

  @Nullable String referencedDataFile() {
    return get(REFERENCED_DATA_FILE, String.class);
  }

  /** Null if the file has no count for the column, or one that cannot be true. */
  @Nullable Long nulls(int fieldId) {
    return metric(NULL_COUNTS, fieldId) instanceof Long count && count >= 0 && count <= rows()
        ? count
        : null;
  }

  @Nullable ByteBuffer lowerBound(int fieldId) {
    return (ByteBuffer) metric(LOWER_BOUNDS, fieldId);
  }

  @Nullable ByteBuffer upperBound(int fieldId) {
    return (ByteBuffer) metric(UPPER_BOUNDS, fieldId);
  }

  @Nullable Object partitionValue(PartitionField field) {
    return requireNonNull(get(PARTITION, StructLike.class)).get(field.position(), Object.class);
  }

  /** The same for two files if and only if they have the same spec and the same partition. */
  String partitionDigest(List<PartitionField> spec) {
    StringBuilder text = new StringBuilder().append(manifest.specId());
    for (PartitionField field : spec) {
      Object value = partitionValue(field);
      text.append(value == null ? "\1" : "\0" + PartitionValues.canonical(value));
    }
    return Digest.of(text.toString());
  }

  private @Nullable Object metric(int position, int fieldId) {
    Map<?, ?> byColumn = get(position, Map.class);
    return byColumn == null ? null : byColumn.get(fieldId);
  }

  private <T> @Nullable T get(int position, Class<T> type) {
    return file.get(position, type);
  }
}
