package io.bergwatch.source.avro;

import static java.util.function.Predicate.not;

import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.SystemLimitException;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.ArrayUtils;

/**
 * A manifest or a manifest list, read within limits.
 *
 * <p>Iceberg decodes the records, but must not open the file. Avro checks a length field against
 * the size of its input only for a {@link ByteArrayInputStream}. On Iceberg's streams, one damaged
 * length allocates up to 2 GiB.
 */
public final class AvroFile {
  /**
   * The two kinds of file, with their limits in bytes. A manifest's header holds the table's
   * schema.
   */
  public enum Kind {
    MANIFEST_LIST("manifest list", 16 << 20, 256 << 10, 256L << 20),
    MANIFEST("manifest", 64 << 20, 2 * Limits.SCHEMA_JSON_BYTES, 2L << 30);

    private final String words;
    private final int maxBytes;
    private final int maxHeaderBytes;
    private final long maxDecompressedBytes;

    Kind(String words, int maxBytes, int maxHeaderBytes, long maxDecompressedBytes) {
      this.words = words;
      this.maxBytes = maxBytes;
      this.maxHeaderBytes = maxHeaderBytes;
      this.maxDecompressedBytes = maxDecompressedBytes;
    }
  }

  /** A reader that implements this is shown each block before it reads the block's records. */
  public interface BlockListener {
    void startBlock(byte[] bytes, int length);
  }

  private static final int MAX_BLOCK_BYTES = 16 << 20;
  private static final int MAX_SCHEMA_TYPES = 300;
  private static final int MAX_FIXED_BYTES = 1_024;

  static {
    // Avro's default is up to 200 MiB per block. It reads this only once, on its first use.
    System.getProperties()
        .putIfAbsent(SystemLimitException.MAX_DECOMPRESS_LENGTH_PROPERTY, "" + MAX_BLOCK_BYTES);
    BoundedXzCodec.register(MAX_BLOCK_BYTES);
    WholeBlockDeflateCodec.register(MAX_BLOCK_BYTES);
  }

  private final Kind kind;
  private final String location;
  private final byte[] content;

  private AvroFile(Kind kind, String location, byte[] content) {
    this.kind = kind;
    this.location = location;
    this.content = content;
  }

  public static AvroFile read(Storage storage, String location, Kind kind) {
    try (InputStream in = storage.open(location)) {
      // What is known to be there is read in one piece, and not in many small ones.
      byte[] start = IOUtils.toByteArray(in, Math.min(kind.maxBytes, in.available()));
      byte[] rest = in.readNBytes(kind.maxBytes - start.length);
      byte[] content = rest.length == 0 ? start : ArrayUtils.addAll(start, rest);
      if (in.read() >= 0) {
        throw Limits.exceeded(
            location, (kind.maxBytes >> 20) + " MiB", "Rewrite the table's manifests.");
      }
      return new AvroFile(kind, location, content);
    } catch (IOException e) {
      throw JsonFiles.failure(location, e);
    }
  }

  public int size() {
    return content.length;
  }

  /**
   * Visits each record. The next record reuses its objects.
   *
   * @param reader is given the schema that the file was written with
   * @throws ReadException if the file is damaged, or from the visitor
   */
  public <T> void forEach(Function<Schema, DatumReader<T>> reader, Consumer<T> visitor) {
    try {
      decode(reader.apply(checkedSchema()), visitor);
    } catch (ReadException e) {
      throw e;
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
      // The errors come from a native codec that cannot be loaded, and from a long chain of named
      // types.
      throw JsonFiles.corrupt(location, "is not a " + kind.words + " that bergwatch can read");
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // Avro's blocks start at the start of their arrays
  private <T> void decode(DatumReader<T> reader, Consumer<T> visitor) throws IOException {
    try (var blocks = new DataFileStream<>(new ByteArrayInputStream(content), reader)) {
      T record = null;
      // Block by block, because Avro limits the size of each block but not their sum.
      for (long total = 0; blocks.hasNext(); ) {
        ByteBuffer block = blocks.nextBlock();
        total += block.limit();
        require(total <= kind.maxDecompressedBytes);
        BinaryDecoder records =
            DecoderFactory.get().binaryDecoder(block.array(), 0, block.limit(), null);
        if (reader instanceof BlockListener listener) {
          listener.startBlock(block.array(), block.limit());
        }
        for (long i = 0; i < blocks.getBlockCount(); i++) {
          record = reader.read(record, records);
          visitor.accept(record);
        }
        require(records.isEnd());
      }
    }
  }

  /**
   * Limits the header's size, and rejects the schemas that would exhaust Iceberg's reader: named
   * types that expand to billions of fields, a huge fixed type, and types of zero bytes, of which a
   * tiny array can hold billions.
   */
  private Schema checkedSchema() throws IOException {
    InputStream header = new ByteArrayInputStream(content, 0, kind.maxHeaderBytes);
    List<Schema> types = new ArrayList<>();
    try (var stream = new DataFileStream<>(header, new GenericDatumReader<>())) {
      types.add(stream.getSchema());
    }
    for (int i = 0; i < types.size(); i++) {
      Schema type = types.get(i);
      switch (type.getType()) {
        case RECORD -> {
          // The partition of an unpartitioned table is an empty record, beside other fields.
          List<Schema> fields =
              type.getFields().stream()
                  .map(Schema.Field::schema)
                  .filter(not(AvroFile::isEmptyRecord))
                  .toList();
          require(!fields.isEmpty() && fields.size() + 1 >= type.getFields().size());
          types.addAll(fields);
        }
        case UNION -> type.getTypes().stream().filter(t -> !t.isNullable()).forEach(types::add);
        case ARRAY -> types.add(type.getElementType());
        case MAP -> types.add(type.getValueType());
        case FIXED -> require(type.getFixedSize() > 0 && type.getFixedSize() <= MAX_FIXED_BYTES);
        default -> require(type.getType() != Schema.Type.NULL);
      }
      require(types.size() <= MAX_SCHEMA_TYPES);
    }
    return types.get(0);
  }

  private static boolean isEmptyRecord(Schema type) {
    return type.getType() == Schema.Type.RECORD && type.getFields().isEmpty();
  }

  private static void require(boolean condition) throws IOException {
    if (!condition) {
      throw new IOException("Malformed or oversized Avro file");
    }
  }
}
