package io.bergwatch.source.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Asks a manifest list whether its snapshot added or deleted any file. The container is unwrapped
 * here because Avro's file reader allocates whatever a damaged length field asks for.
 */
final class ManifestList {
  private static final int ADDED_SNAPSHOT_ID = 503;
  private static final int ADDED_FILES = 504;
  private static final int DELETED_FILES = 506;
  private static final int LARGEST_BLOCK = 16 << 20;
  private static final int LARGEST_HEADER_VALUE = 1 << 20;
  private static final int MOST_FIELDS = 32;
  private static final int MOST_MANIFESTS = 1_000_000;

  private final BinaryDecoder file;
  private final long snapshotId;

  private ManifestList(InputStream in, long snapshotId) {
    this.file = DecoderFactory.get().binaryDecoder(in, null);
    this.snapshotId = snapshotId;
  }

  static boolean showsChange(Storage storage, String location, long snapshotId) {
    try (InputStream in = storage.open(location)) {
      return new ManifestList(in, snapshotId).scan();
    } catch (ReadException e) {
      throw e;
    } catch (InvalidNumberEncodingException | RuntimeException e) {
      // Avro meets damage with unchecked exceptions of many kinds.
      throw JsonFiles.corrupt(location, "is not a manifest list that bergwatch can read");
    } catch (IOException e) {
      throw JsonFiles.failure(location, e);
    }
  }

  private boolean scan() throws IOException {
    Map<String, String> header = readHeader();
    Schema schema =
        new Schema.Parser().parse(header.getOrDefault(DataFileConstants.SCHEMA, "\"null\""));
    require(schema.getType() == Schema.Type.RECORD && canBeSkipped(schema, 5));
    String codec = header.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
    long manifests = 0;
    while (!file.isEnd()) {
      long count = file.readLong();
      manifests += count;
      require(count >= 0 && count <= MOST_MANIFESTS && manifests <= MOST_MANIFESTS);
      byte[] block = inflate(codec, readBytes(LARGEST_BLOCK));
      file.skipFixed(DataFileConstants.SYNC_SIZE);
      BinaryDecoder records = DecoderFactory.get().binaryDecoder(block, null);
      for (long i = 0; i < count; i++) {
        if (manifestShowsChange(schema, records)) {
          return true;
        }
      }
    }
    return false;
  }

  private Map<String, String> readHeader() throws IOException {
    byte[] magic = new byte[DataFileConstants.MAGIC.length];
    file.readFixed(magic);
    require(Arrays.equals(magic, DataFileConstants.MAGIC));
    Map<String, String> header = new HashMap<>();
    for (long count = file.readMapStart(); count > 0; count = file.mapNext()) {
      for (long i = 0; i < count; i++) {
        String key = new String(readBytes(LARGEST_HEADER_VALUE), UTF_8);
        byte[] value = readBytes(LARGEST_HEADER_VALUE);
        if (key.equals(DataFileConstants.SCHEMA) || key.equals(DataFileConstants.CODEC)) {
          header.put(key, new String(value, UTF_8));
        }
      }
    }
    file.skipFixed(DataFileConstants.SYNC_SIZE);
    return header;
  }

  private byte[] readBytes(int limit) throws IOException {
    long length = file.readLong();
    require(length >= 0 && length <= limit);
    byte[] bytes = new byte[(int) length];
    file.readFixed(bytes);
    return bytes;
  }

  private static byte[] inflate(String codec, byte[] block) throws IOException {
    if (codec.equals(DataFileConstants.NULL_CODEC)) {
      return block;
    }
    require(codec.equals(DataFileConstants.DEFLATE_CODEC));
    Inflater inflater = new Inflater(/* nowrap= */ true);
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(block), inflater)) {
      return in.readNBytes(LARGEST_BLOCK);
    } finally {
      inflater.end();
    }
  }

  /** Fields go by their ids, since writers name them differently. A missing count is no denial. */
  private boolean manifestShowsChange(Schema schema, BinaryDecoder records) throws IOException {
    Map<Integer, Long> numbers = new HashMap<>();
    for (Schema.Field field : schema.getFields()) {
      Schema type = field.schema();
      type = type.isUnion() ? type.getTypes().get(records.readIndex()) : type;
      boolean whole = type.getType() == Schema.Type.INT || type.getType() == Schema.Type.LONG;
      if (whole && field.getObjectProp("field-id") instanceof Integer id) {
        numbers.put(id, records.readLong());
      } else {
        GenericDatumReader.skip(type, records);
      }
    }
    require(numbers.containsKey(ADDED_SNAPSHOT_ID));
    return numbers.getOrDefault(ADDED_SNAPSHOT_ID, 0L) == snapshotId
        && (numbers.getOrDefault(ADDED_FILES, 1L) > 0
            || numbers.getOrDefault(DELETED_FILES, 1L) > 0);
  }

  /**
   * Skipping would never end in a record that contains itself, or in a long array of empty values.
   */
  private static boolean canBeSkipped(Schema schema, int levels) {
    List<Schema> parts =
        switch (schema.getType()) {
          case RECORD -> schema.getFields().stream().map(Schema.Field::schema).toList();
          case UNION -> schema.getTypes().stream().filter(type -> !type.isNullable()).toList();
          case ARRAY -> List.of(schema.getElementType());
          case MAP -> List.of(schema.getValueType());
          default -> List.of();
        };
    boolean takesBytes =
        switch (schema.getType()) {
          case NULL -> false;
          case FIXED -> schema.getFixedSize() > 0;
          case RECORD -> !parts.isEmpty();
          default -> true;
        };
    return takesBytes
        && parts.size() <= MOST_FIELDS
        && parts.stream().allMatch(part -> levels > 0 && canBeSkipped(part, levels - 1));
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new AvroRuntimeException("Not a manifest list");
    }
  }
}
