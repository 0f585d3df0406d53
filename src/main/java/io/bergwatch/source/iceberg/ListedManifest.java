package io.bergwatch.source.iceberg;

import static java.util.Objects.requireNonNullElse;
import static org.apache.iceberg.ManifestFile.ADDED_FILES_COUNT;
import static org.apache.iceberg.ManifestFile.ADDED_ROWS_COUNT;
import static org.apache.iceberg.ManifestFile.DELETED_FILES_COUNT;
import static org.apache.iceberg.ManifestFile.DELETED_ROWS_COUNT;
import static org.apache.iceberg.ManifestFile.EXISTING_FILES_COUNT;
import static org.apache.iceberg.ManifestFile.MANIFEST_CONTENT;
import static org.apache.iceberg.ManifestFile.PATH;
import static org.apache.iceberg.ManifestFile.SEQUENCE_NUMBER;
import static org.apache.iceberg.ManifestFile.SNAPSHOT_ID;
import static org.apache.iceberg.ManifestFile.SPEC_ID;

import io.bergwatch.source.avro.AvroFile;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.InternalReader;
import org.apache.iceberg.avro.NameMappingDatumReader;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types.NestedField;

/**
 * One entry of a manifest list.
 *
 * @param path as written
 * @param sequenceNumber no file in the manifest has a greater one
 * @param snapshotId the snapshot that wrote the manifest
 * @param rowsGained the rows in the files that it added, less those in the ones it deleted
 */
public record ListedManifest(
    String path,
    int specId,
    boolean holdsDeletes,
    long sequenceNumber,
    long snapshotId,
    boolean addsFiles,
    boolean keepsFiles,
    boolean removesFiles,
    long rowsGained) {

  private static final List<NestedField> FIELDS =
      List.of(
          SNAPSHOT_ID,
          PATH.asOptional(),
          SPEC_ID.asOptional(),
          MANIFEST_CONTENT,
          SEQUENCE_NUMBER,
          ADDED_FILES_COUNT,
          EXISTING_FILES_COUNT,
          DELETED_FILES_COUNT,
          ADDED_ROWS_COUNT,
          DELETED_ROWS_COUNT);

  private static final List<Integer> FIELD_IDS = FIELDS.stream().map(NestedField::fieldId).toList();

  /** Older writers have "data_files" in place of "files". */
  private static final NameMapping NAMES =
      NameMapping.of(
          FIELDS.stream()
              .map(
                  field ->
                      MappedField.of(
                          field.fieldId(),
                          List.of(field.name(), field.name().replace("_files", "_data_files"))))
              .toList());

  private static final Schema PROJECTION = new Schema(FIELDS);

  public static void forEach(AvroFile list, Consumer<ListedManifest> visitor) {
    list.<StructLike>forEach(
        written -> new NameMappingDatumReader<>(NAMES, InternalReader.create(PROJECTION)),
        record -> visitor.accept(of(record)));
  }

  /**
   * Format version 1 may omit a count of files, and the specification then takes it as non-zero.
   */
  private static ListedManifest of(StructLike record) {
    return new ListedManifest(
        requireNonNullElse(record.get(1, String.class), ""),
        (int) number(record, SPEC_ID, 0),
        number(record, MANIFEST_CONTENT, 0) != ManifestContent.DATA.id(),
        number(record, SEQUENCE_NUMBER, 0),
        record.get(0, Long.class),
        number(record, ADDED_FILES_COUNT, 1) > 0,
        number(record, EXISTING_FILES_COUNT, 1) > 0,
        number(record, DELETED_FILES_COUNT, 1) > 0,
        number(record, ADDED_ROWS_COUNT, 0) - number(record, DELETED_ROWS_COUNT, 0));
  }

  private static long number(StructLike record, NestedField field, long ifAbsent) {
    Number value = record.get(FIELD_IDS.indexOf(field.fieldId()), Number.class);
    return value == null ? ifAbsent : value.longValue();
  }

  public boolean hasLiveFiles() {
    return addsFiles || keepsFiles;
  }
}
