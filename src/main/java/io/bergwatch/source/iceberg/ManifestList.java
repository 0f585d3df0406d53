package io.bergwatch.source.iceberg;

import static org.apache.iceberg.ManifestFile.ADDED_FILES_COUNT;
import static org.apache.iceberg.ManifestFile.DELETED_FILES_COUNT;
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
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.InternalReader;
import org.apache.iceberg.avro.NameMappingDatumReader;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;

/**
 * Reads a manifest list to see whether its snapshot added or deleted any file.
 *
 * <p>Iceberg decodes the records, but must not open the file. Avro checks a length field against
 * the size of its input only for a {@link ByteArrayInputStream}. On Iceberg's streams, one damaged
 * length allocates up to 2 GiB.
 */
final class ManifestList {
  private static final int MAX_FILE_BYTES = 16 << 20;
  private static final int MAX_HEADER_BYTES = 256 << 10;
  private static final int MAX_BLOCK_BYTES = 16 << 20;
  private static final int MAX_DECOMPRESSED_BYTES = 256 << 20;
  private static final int MAX_SCHEMA_TYPES = 200;
  private static final int MAX_FIXED_BYTES = 1_024;

  private static final org.apache.iceberg.Schema PROJECTION =
      new org.apache.iceberg.Schema(SNAPSHOT_ID, ADDED_FILES_COUNT, DELETED_FILES_COUNT);

  /** For a schema without field ids. Older writers use the longer names. */
  private static final NameMapping FIELD_NAMES =
      NameMapping.of(
          MappedField.of(SNAPSHOT_ID.fieldId(), "added_snapshot_id"),
          MappedField.of(
              ADDED_FILES_COUNT.fieldId(), List.of("added_files_count", "added_data_files_count")),
          MappedField.of(
              DELETED_FILES_COUNT.fieldId(),
              List.of("deleted_files_count", "deleted_data_files_count")));

  static {
    // Avro's default is up to 200 MiB per block. It reads this only once, on its first use.
    System.getProperties()
        .putIfAbsent(SystemLimitException.MAX_DECOMPRESS_LENGTH_PROPERTY, "" + MAX_BLOCK_BYTES);
  }

  static boolean showsChange(Storage storage, String location, long snapshotId) {
    byte[] file;
    try (InputStream in = storage.open(location)) {
      file = in.readNBytes(MAX_FILE_BYTES);
    } catch (IOException e) {
      throw JsonFiles.failure(location, e);
    }
    try {
      checkHeader(file);
      return showsChange(file, snapshotId);
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
      // The errors come from a codec that is not installed, and from a long chain of named types.
      throw JsonFiles.corrupt(location, "is not a manifest list that bergwatch can read");
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // Avro's blocks start at the start of their arrays
  private static boolean showsChange(byte[] file, long snapshotId) throws IOException {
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
          StructLike manifest = reader.read(null, records);
          if (manifest.get(0, Long.class) == snapshotId
              && (mayBePositive(manifest, 1) || mayBePositive(manifest, 2))) {
            return true;
          }
        }
        require(records.isEnd());
      }
    }
    require(file.length < MAX_FILE_BYTES);
    return false;
  }

  /** Format version 1 may omit a count, and the specification then takes it as non-zero. */
  private static boolean mayBePositive(StructLike manifest, int position) {
    Number count = manifest.get(position, Number.class);
    return count == null || count.longValue() > 0;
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
