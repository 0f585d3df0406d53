package io.bergwatch.source.iceberg;

import static org.apache.iceberg.ManifestFile.ADDED_FILES_COUNT;
import static org.apache.iceberg.ManifestFile.ADDED_ROWS_COUNT;
import static org.apache.iceberg.ManifestFile.DELETED_FILES_COUNT;
import static org.apache.iceberg.ManifestFile.DELETED_ROWS_COUNT;
import static org.apache.iceberg.ManifestFile.EXISTING_FILES_COUNT;
import static org.apache.iceberg.ManifestFile.MANIFEST_CONTENT;
import static org.apache.iceberg.ManifestFile.SNAPSHOT_ID;

import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SystemLimitException;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.InternalReader;
import org.apache.iceberg.avro.NameMappingDatumReader;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types.NestedField;

/**
 * What a manifest list shows of its snapshot.
 *
 * <p>Iceberg decodes the records, but must not open the file. Avro checks a length field against
 * the size of its input only for a {@link ByteArrayInputStream}. On Iceberg's streams, one damaged
 * length allocates up to 2 GiB.
 *
 * @param changesFiles whether the snapshot added or deleted any file
 * @param rowsGained the rows in the data files that it added, less those in the ones it deleted
 * @param keepsFiles whether the table still has any file from before it
 */
record ManifestList(boolean changesFiles, long rowsGained, boolean keepsFiles) {
  private static final int MAX_FILE_BYTES = 16 << 20;
  private static final int MAX_HEADER_BYTES = 256 << 10;
  private static final int MAX_BLOCK_BYTES = 16 << 20;
  private static final int MAX_DECOMPRESSED_BYTES = 256 << 20;
  private static final int MAX_SCHEMA_TYPES = 200;
  private static final int MAX_FIXED_BYTES = 1_024;

  private static final List<NestedField> FIELDS =
      List.of(
          SNAPSHOT_ID,
          ADDED_FILES_COUNT,
          DELETED_FILES_COUNT,
          EXISTING_FILES_COUNT,
          ADDED_ROWS_COUNT,
          DELETED_ROWS_COUNT,
          MANIFEST_CONTENT);
  private static final org.apache.iceberg.Schema PROJECTION = new org.apache.iceberg.Schema(FIELDS);

  /** For a schema without field ids. Older writers have "data_files" in place of "files". */
  private static final NameMapping FIELD_NAMES =
      NameMapping.of(
          FIELDS.stream()
              .map(
                  field ->
                      MappedField.of(
                          field.fieldId(),
                          List.of(field.name(), field.name().replace("_files", "_data_files"))))
              .toList());

  static {
    // Avro's default is up to 200 MiB per block. It reads this only once, on its first use.
    System.getProperties()
        .putIfAbsent(SystemLimitException.MAX_DECOMPRESS_LENGTH_PROPERTY, "" + MAX_BLOCK_BYTES);
    BoundedXzCodec.register(MAX_BLOCK_BYTES);
  }

  static ManifestList read(Storage storage, String location, long snapshotId) {
    byte[] file;
    try (InputStream in = storage.open(location)) {
      file = in.readNBytes(MAX_FILE_BYTES);
    } catch (IOException e) {
      throw JsonFiles.failure(location, e);
    }
    try {
      checkHeader(file);
      return read(file, snapshotId);
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
      // The errors come from a native codec that cannot be loaded, and from a long chain of named
      // types.
      throw JsonFiles.corrupt(location, "is not a manifest list that bergwatch can read");
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // Avro's blocks start at the start of their arrays
  private static ManifestList read(byte[] file, long snapshotId) throws IOException {
    require(file.length < MAX_FILE_BYTES);
    ManifestList list = new ManifestList(false, 0, false);
    DatumReader<StructLike> reader =
        new NameMappingDatumReader<>(FIELD_NAMES, InternalReader.create(PROJECTION));
    try (var blocks = new DataFileStream<>(new ByteArrayInputStream(file), reader)) {
      // Block by block, because Avro limits the size of each block but not their sum.
      for (long total = 0; blocks.hasNext(); ) {
        ByteBuffer block = blocks.nextBlock();
        total += block.limit();
        require(total <= MAX_DECOMPRESSED_BYTES);
        BinaryDecoder records =
            DecoderFactory.get().binaryDecoder(block.array(), 0, block.limit(), null);
        for (long i = 0; i < blocks.getBlockCount(); i++) {
          list = list.plus(reader.read(null, records), snapshotId);
        }
        require(records.isEnd());
      }
    }
    return list;
  }

  private ManifestList plus(StructLike manifest, long snapshotId) {
    // Format version 1 may omit a count of files, and the specification then takes it as non-zero.
    boolean adds = value(manifest, ADDED_FILES_COUNT, 1) > 0;
    boolean keeps = keepsFiles || value(manifest, EXISTING_FILES_COUNT, 1) > 0;
    if (manifest.get(0, Long.class) != snapshotId) {
      return new ManifestList(changesFiles, rowsGained, keeps || adds);
    }
    boolean dataFiles = value(manifest, MANIFEST_CONTENT, 0) == ManifestContent.DATA.id();
    long gained = value(manifest, ADDED_ROWS_COUNT, 0) - value(manifest, DELETED_ROWS_COUNT, 0);
    return new ManifestList(
        changesFiles || adds || value(manifest, DELETED_FILES_COUNT, 1) > 0,
        rowsGained + (dataFiles ? gained : 0),
        keeps);
  }

  private static long value(StructLike manifest, NestedField field, long ifAbsent) {
    Number value = manifest.get(FIELDS.indexOf(field), Number.class);
    return value == null ? ifAbsent : value.longValue();
  }

  /**
   * Limits the header's size, and rejects the schemas that would exhaust Iceberg's reader: named
   * types that expand to billions of fields, a huge fixed type, and types of zero bytes, of which a
   * tiny array can hold billions.
   */
  private static void checkHeader(byte[] file) throws IOException {
    InputStream header = new ByteArrayInputStream(file, 0, MAX_HEADER_BYTES);
    List<Schema> types = new ArrayList<>();
    try (var stream = new DataFileStream<>(header, new GenericDatumReader<>())) {
      types.add(stream.getSchema());
    }
    for (int i = 0; i < types.size(); i++) {
      Schema type = types.get(i);
      switch (type.getType()) {
        case RECORD -> {
          require(!type.getFields().isEmpty());
          type.getFields().forEach(field -> types.add(field.schema()));
        }
        case UNION -> type.getTypes().stream().filter(t -> !t.isNullable()).forEach(types::add);
        case ARRAY -> types.add(type.getElementType());
        case MAP -> types.add(type.getValueType());
        case FIXED -> require(type.getFixedSize() > 0 && type.getFixedSize() <= MAX_FIXED_BYTES);
        default -> require(type.getType() != Schema.Type.NULL);
      }
      require(types.size() <= MAX_SCHEMA_TYPES);
    }
  }

  private static void require(boolean condition) throws IOException {
    if (!condition) {
      throw new IOException("Malformed or oversized manifest list");
    }
  }
}
