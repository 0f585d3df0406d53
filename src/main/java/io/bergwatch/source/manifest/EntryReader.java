package io.bergwatch.source.manifest;

import static java.util.Objects.requireNonNull;

import io.bergwatch.source.avro.AvroFile;
import io.bergwatch.source.iceberg.ListedManifest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.apache.iceberg.avro.ValueReader;
import org.apache.iceberg.avro.ValueReaders;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the entries of one manifest. Iceberg's reader decodes the metrics of every column, which
 * is most of an entry. This one passes over all but those that are asked for.
 */
final class EntryReader implements DatumReader<ManifestEntry>, AvroFile.BlockListener {
  /**
   * The metrics to decode.
   *
   * @param fieldId the column whose bounds and null count are needed
   */
  record Metrics(int fieldId, boolean allNullCounts) {}

  @FunctionalInterface
  private interface Step {
    void read(Decoder in) throws IOException;
  }

  private final ManifestEntry entry;
  private final Metrics wanted;
  private final Step root;
  private byte[] block = {};
  private int blockEnd;
  private int position;

  EntryReader(Schema written, ListedManifest manifest, Metrics wanted) {
    this.entry = new ManifestEntry(manifest);
    this.wanted = wanted;
    Schema file = written.getField("data_file").schema();
    requireNonNull(written.getField("status"));
    Stream.of("file_path", "record_count", "partition")
        .forEach(name -> requireNonNull(file.getField(name)));
    this.root = record(written);
  }

  @Override
  public void startBlock(byte[] bytes, int length) {
    block = bytes;
    blockEnd = length;
  }

  @Override
  public void setSchema(Schema written) {}

  @Override
  public ManifestEntry read(@Nullable ManifestEntry reuse, Decoder in) throws IOException {
    entry.reset();
    root.read(in);
    return entry;
  }

  private Step record(Schema type) {
    Step[] fields =
        type.getFields().stream()
            .map(field -> field(field.name(), field.schema()))
            .toArray(Step[]::new);
    return in -> {
      for (Step field : fields) {
        field.read(in);
      }
    };
  }

  private Step field(String name, Schema type) {
    if (type.isUnion()) {
      Step[] branches =
          type.getTypes().stream().map(branch -> field(name, branch)).toArray(Step[]::new);
      return in -> branches[in.readIndex()].read(in);
    }
    if (type.getType() == Schema.Type.NULL) {
      return Decoder::readNull;
    }
    return switch (name) {
      case "status" -> in -> entry.status = in.readInt();
      case "snapshot_id" -> in -> entry.snapshotId = in.readLong();
      case "sequence_number" -> in -> entry.sequenceNumber = in.readLong();
      case "data_file" -> record(type);
      case "content" -> in -> entry.content = in.readInt();
      case "file_path" -> this::readPath;
      case "partition" -> partition(type);
      case "record_count" -> in -> entry.rows = in.readLong();
      case "referenced_data_file" -> in -> entry.referencedDataFile = in.readString();
      case "content_offset" -> in -> entry.isDeletionVector = in.readLong() >= 0;
      case "null_value_counts" -> this::readNullCounts;
      case "lower_bounds" -> in -> entry.lowerBound = readBound(in);
      case "upper_bounds" -> in -> entry.upperBound = readBound(in);
      case "column_sizes", "value_counts", "nan_value_counts" -> this::skipCounts;
      default ->
          switch (type.getType()) {
            case INT, LONG -> Decoder::readLong;
            case STRING, BYTES -> Decoder::skipBytes;
            default -> in -> GenericDatumReader.skip(type, in);
          };
    };
  }

  private Step partition(Schema type) {
    ValueReader<?>[] fields =
        type.getFields().stream()
            .map(field -> partitionValue(field.schema()))
            .toArray(ValueReader[]::new);
    entry.partition = new Object[fields.length];
    return in -> {
      for (int position = 0; position < fields.length; position++) {
        entry.partition[position] = fields[position].read(in, null);
      }
    };
  }

  /** Gives the value as Iceberg holds it in memory: a date as days, and a timestamp as a count. */
  private static ValueReader<?> partitionValue(Schema type) {
    LogicalType logical = type.getLogicalType();
    if (logical instanceof LogicalTypes.Decimal decimal) {
      return ValueReaders.decimal(ValueReaders.decimalBytesReader(type), decimal.getScale());
    }
    return switch (type.getType()) {
      case UNION ->
          ValueReaders.union(
              type.getTypes().stream().<ValueReader<?>>map(EntryReader::partitionValue).toList());
      case NULL -> ValueReaders.nulls();
      case BOOLEAN -> ValueReaders.booleans();
      case INT -> ValueReaders.ints();
      case LONG ->
          logical instanceof LogicalTypes.TimestampMillis
              ? (in, reuse) -> in.readLong() * 1_000
              : ValueReaders.longs();
      case FLOAT -> ValueReaders.floats();
      case DOUBLE -> ValueReaders.doubles();
      case STRING -> (in, reuse) -> in.readString();
      case FIXED ->
          "uuid".equals(type.getProp(LogicalType.LOGICAL_TYPE_PROP))
              ? ValueReaders.uuids()
              : (in, reuse) ->
                  ByteBuffer.wrap(ValueReaders.fixed(type.getFixedSize()).read(in, null));
      default -> ValueReaders.byteBuffers();
    };
  }

  // A map by field id is an array of keys and values.

  private void readNullCounts(Decoder in) throws IOException {
    for (long left = in.readArrayStart(); left > 0; left = left > 1 ? left - 1 : in.arrayNext()) {
      int fieldId = in.readInt();
      long count = in.readLong();
      if (wanted.allNullCounts()) {
        entry.nullCounts.put(fieldId, count);
      } else if (fieldId == wanted.fieldId()) {
        entry.nullCounts.put(fieldId, count);
        skipNumbers(2 * (left - 1), in);
        left = 1;
      }
    }
  }

  private @Nullable ByteBuffer readBound(Decoder in) throws IOException {
    ByteBuffer bound = null;
    for (long count = in.readArrayStart(); count > 0; count = in.arrayNext()) {
      int start = positionOf(in);
      position = start;
      for (long left = count; left > 0; left--) {
        int fieldId = readSmallNumber();
        int length = readSmallNumber();
        if (fieldId == wanted.fieldId()) {
          bound = ByteBuffer.wrap(block, position, length);
        }
        position += length;
      }
      in.skipFixed(position - start);
    }
    return bound;
  }

  /**
   * A field id or a length, which is never negative. The decoder's own method is several times
   * slower.
   */
  private int readSmallNumber() throws IOException {
    int zigzag = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      byte next = block[position++];
      zigzag |= (next & 0x7f) << shift;
      if (next >= 0) {
        if ((zigzag & 1) != 0) {
          break;
        }
        return zigzag >>> 1;
      }
    }
    throw new IOException("Not a field id or a length");
  }

  private int positionOf(Decoder in) throws IOException {
    return blockEnd - ((BinaryDecoder) in).inputStream().available();
  }

  /** Most paths are never looked at. */
  private void readPath(Decoder in) throws IOException {
    int length = in.readInt();
    entry.setPath(ByteBuffer.wrap(block, positionOf(in), length));
    in.skipFixed(length);
  }

  private void skipCounts(Decoder in) throws IOException {
    for (long count = in.skipArray(); count > 0; count = in.skipArray()) {
      skipNumbers(2 * count, in);
    }
  }

  /**
   * Each number ends with the first byte whose top bit is clear. Counting those is quicker than
   * decoding.
   */
  private void skipNumbers(long count, Decoder in) throws IOException {
    int start = positionOf(in);
    int end = start;
    for (long left = count; left > 0; end++) {
      left -= ~block[end] >>> 31;
    }
    in.skipFixed(end - start);
  }
}
