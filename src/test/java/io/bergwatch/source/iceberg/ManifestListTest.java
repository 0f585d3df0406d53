package io.bergwatch.source.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Program;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.source.storage.LocalStorage;
import io.bergwatch.support.text.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestListTest {
  private static final long SNAPSHOT = 7;
  private static final long HUGE = Integer.MAX_VALUE - 16;
  private static final byte[] SYNC = new byte[DataFileConstants.SYNC_SIZE];
  private static final String SCHEMA = schemaWith("'string'");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void readsTheListsOfRealCommits(String formatVersion) {
    LocalTable table =
        LocalTable.create(folder)
            .setProperties(Map.of(TableProperties.FORMAT_VERSION, formatVersion));
    table.append(5).commitNothing().truncate();
    assertThat(table.iceberg().snapshots())
        .map(snapshot -> read(Path.of(snapshot.manifestListLocation()), snapshot.snapshotId()))
        .containsExactly("changed", "unchanged", "changed");
  }

  /** A commit always writes its list with gzip, so Iceberg's Avro writer copies it here. */
  @ParameterizedTest
  @CsvSource({"uncompressed, null", "gzip, deflate", "snappy, snappy", "zstd, zstandard"})
  void readsEveryCodecThatIcebergWrites(String codec, String avroName) throws IOException {
    LocalTable table = LocalTable.create(folder);
    Snapshot append = table.append(5).iceberg().currentSnapshot();
    Snapshot empty = table.commitNothing().iceberg().currentSnapshot();
    FileIO io = table.iceberg().io();
    Path copy = folder.resolve("copy.avro");
    try (CloseableIterable<Object> manifests =
            InternalData.read(FileFormat.AVRO, io.newInputFile(empty.manifestListLocation()))
                .project(ManifestFile.schema())
                .build();
        FileAppender<Object> writer =
            InternalData.write(FileFormat.AVRO, io.newOutputFile(copy.toString()))
                .schema(ManifestFile.schema())
                .named("manifest_file")
                .set(TableProperties.AVRO_COMPRESSION, codec)
                .build()) {
      writer.addAll(manifests);
    }
    assertThat(new String(Files.readAllBytes(copy), UTF_8))
        .containsPattern("(?s)avro\\.codec." + avroName);
    assertThat(read(copy, append.snapshotId())).isEqualTo("changed");
    assertThat(read(copy, empty.snapshotId())).isEqualTo("unchanged");
  }

  @ParameterizedTest
  @ValueSource(strings = {"_files_count", "_data_files_count"})
  void findsFieldsByNameWhenTheSchemaHasNoIds(String suffix) throws IOException {
    String schema = SCHEMA.replace("_files_count", suffix);
    assertThat(read(file(schema, "null", 1, longs(SNAPSHOT, 0, 0, 0)))).isEqualTo("unchanged");
    assertThat(read(file(schema, "null", 1, longs(SNAPSHOT, 1, 0, 0)))).isEqualTo("changed");
    assertThat(read(file(schema, "null", 1, longs(SNAPSHOT, 0, 1, 0)))).isEqualTo("changed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2", "xz"})
  void readsEveryCodecOfAvro(String codec) throws IOException {
    assertThat(read(compressed(codec, longs(SNAPSHOT, 1, 0, 0), 1))).isEqualTo("changed");
    assertThat(read(compressed(codec, longs(SNAPSHOT, 0, 0, 0), 1))).isEqualTo("unchanged");
  }

  @Test
  void aMissingCountMeansAChangeAndAMissingSnapshotIdIsCorrupt() throws IOException {
    byte[] manifest = longs(SNAPSHOT, 0, 0, 0);
    assertThat(read(file(SCHEMA.replace("added_files", "other"), "null", 1, manifest)))
        .isEqualTo("changed");
    assertThat(read(file(SCHEMA.replace("added_snapshot", "other"), "null", 1, manifest)))
        .isEqualTo("corrupt");
  }

  @Test
  void aTruncatedListIsCorrupt() throws IOException {
    byte[] whole = file(SCHEMA, "null", 1, longs(SNAPSHOT, 1, 0, 0));
    for (int length = 0; length < whole.length; length++) {
      // A file that ends after its header is the valid list of a table without files.
      assertThat(read(Arrays.copyOf(whole, length)))
          .as("the first %d bytes", length)
          .isEqualTo(length == header(SCHEMA, "null").length ? "unchanged" : "corrupt");
    }
  }

  @Test
  void aListOverTheSizeLimitIsRefused() throws IOException {
    byte[] manifest = concat(longs(SNAPSHOT, 1, 0, 1 << 20), new byte[1 << 20]);
    Path list = Files.write(folder.resolve("long.avro"), compressed("null", manifest, 17));
    assertThat(read(list, SNAPSHOT)).isEqualTo("too_large");
  }

  /** In a JVM of its own, which has a small heap and exits as the service does if that fills. */
  @Test
  void noDamagedListExhaustsTheHeapOrLoops() throws IOException {
    Map<String, byte[]> lists = damagedLists();
    List<Object> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-Xmx96m",
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                ManifestListTest.class.getName()));
    for (Map.Entry<String, byte[]> list : lists.entrySet()) {
      command.add(Files.write(folder.resolve(list.getKey()), list.getValue()));
    }
    assertThat(Program.run(command.toArray()).lines())
        .containsAll(lists.keySet().stream().map(name -> name + ": corrupt").toList());
  }

  public static void main(String[] files) {
    for (String file : files) {
      System.out.println(Path.of(file).getFileName() + ": " + read(Path.of(file), SNAPSHOT));
    }
  }

  private static Map<String, byte[]> damagedLists() throws IOException {
    byte[] magic = DataFileConstants.MAGIC;
    Map<String, byte[]> lists = new TreeMap<>();
    lists.put("header-key-length", concat(magic, longs(1, HUGE), SYNC));
    lists.put("header-value-length", concat(magic, longs(1), text("key"), longs(HUGE), SYNC));
    lists.put("header-entries", concat(magic, longs(HUGE), new byte[15 << 20]));
    lists.put("header-of-much-json", header("[" + "{},".repeat(4 << 20) + "{}]", "null"));
    lists.put("block-length", concat(header(SCHEMA, "null"), longs(1, HUGE), SYNC));
    lists.put("record-count", file(SCHEMA, "null", Long.MAX_VALUE, longs(1, 0, 0, 0)));
    lists.put("negative-record-count", file(SCHEMA, "null", -1, longs(1, 0, 0, 0)));
    lists.put("string-length", file(SCHEMA, "null", 1, longs(1, 0, 0, HUGE)));
    lists.put("unknown-codec", file(SCHEMA, "lzo", 1, longs(1, 0, 0, 0)));
    lists.put("xz-cut-short", file(SCHEMA, "xz", 1, longs(1, 0, 0, 0)));
    for (int length = 0; length < 4; length++) {
      byte[] block = Arrays.copyOf(new byte[] {-1, -1, 127}, length);
      lists.put("snappy-block-of-" + length, file(SCHEMA, "snappy", 1, block));
    }

    // These would be valid lists, but for their size.
    byte[] large = concat(longs(1, 0, 0, 15 << 20), new byte[15 << 20]);
    lists.put("many-large-blocks", compressed("zstandard", large, 20));
    byte[] bomb = concat(longs(1, 0, 0, 17 << 20), new byte[17 << 20]);
    for (String codec : List.of("deflate", "snappy", "zstandard", "xz")) {
      lists.put("bomb-" + codec, compressed(codec, bomb, 1));
    }
    byte[] largerThanHeap = new byte[100 << 20];
    lists.put("bomb-larger-than-heap", compressed("deflate", largerThanHeap, 1));

    byte[] longArrays = longs(IntStream.range(0, 10_000).mapToLong(i -> HUGE).toArray());
    Map<String, String> types =
        Map.of(
            "array-of-nulls",
            "{'type':'array','items':'null'}",
            "array-of-empty-records",
            "{'type':'array','items':" + record("e", "") + "}",
            "recursive-record",
            record("r", field("next", "'r'")),
            "doubling-records",
            doublingRecords(40));
    for (Map.Entry<String, String> type : types.entrySet()) {
      byte[] manifest = concat(longs(1, 0, 0), longArrays);
      lists.put(type.getKey(), file(schemaWith(type.getValue()), "null", 1, manifest));
    }
    lists.put("chain-of-records", header(schemaWith(chainOfRecords(3_000)), "null"));
    String hugeDecimal =
        "{'type':'fixed','name':'d','size':" + HUGE + ",'logicalType':'decimal','precision':9}";
    lists.put(
        "huge-fixed",
        file(record("m", field("added_snapshot_id", hugeDecimal)), "null", 1, longs(1)));
    return lists;
  }

  /** Each level uses the one below it twice. */
  private static String doublingRecords(int levels) {
    String type = record("r0", field("a", "'int'"));
    for (int level = 1; level < levels; level++) {
      type = record("r" + level, field("a", type) + "," + field("b", "'r" + (level - 1) + "'"));
    }
    return type;
  }

  /** Nested deeply by name, although the JSON is flat. */
  private static String chainOfRecords(int length) {
    List<String> records = new ArrayList<>();
    for (int i = length; i > 0; i--) {
      records.add(record("r" + i, field("a", i == 1 ? "'int'" : "'r" + (i - 1) + "'")));
    }
    return "[" + String.join(",", records) + "]";
  }

  /** A schema without field ids: the three fields that are read, and a fourth of that type. */
  private static String schemaWith(String type) {
    return record(
        "manifest_file",
        String.join(
            ",",
            field("added_snapshot_id", "'long'"),
            field("added_files_count", "'int'"),
            field("deleted_files_count", "'int'"),
            field("extra", type)));
  }

  private static String record(String name, String fields) {
    return "{'type':'record','name':'%s','fields':[%s]}".formatted(name, fields).replace('\'', '"');
  }

  private static String field(String name, String type) {
    return "{'name':'%s','type':%s}".formatted(name, type);
  }

  /** A well-formed file whose blocks each hold that record. */
  private static byte[] compressed(String codec, byte[] record, int blocks) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.setCodec(CodecFactory.fromString(codec));
      writer.create(new Schema.Parser().parse(SCHEMA), out);
      for (int i = 0; i < blocks; i++) {
        writer.appendEncoded(ByteBuffer.wrap(record));
      }
    }
    return out.toByteArray();
  }

  /** A file of one block, which is taken as it is, whatever the codec. */
  private static byte[] file(String schema, String codec, long records, byte[] block)
      throws IOException {
    return concat(header(schema, codec), longs(records, block.length), block, SYNC);
  }

  private static byte[] header(String schema, String codec) throws IOException {
    byte[] entries = concat(text("avro.schema"), text(schema), text("avro.codec"), text(codec));
    return concat(DataFileConstants.MAGIC, longs(2), entries, longs(0), SYNC);
  }

  private static byte[] text(String text) throws IOException {
    return concat(longs(text.length()), text.getBytes(UTF_8));
  }

  private static byte[] longs(long... values) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(out, null);
    for (long value : values) {
      encoder.writeLong(value);
    }
    return out.toByteArray();
  }

  private static byte[] concat(byte[]... parts) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  private String read(byte[] list) throws IOException {
    return read(Files.write(folder.resolve("list.avro"), list), SNAPSHOT);
  }

  private static String read(Path list, long snapshotId) {
    try {
      return ManifestList.read(new LocalStorage(), list.toString(), snapshotId).changesFiles()
          ? "changed"
          : "unchanged";
    } catch (ReadException e) {
      return Text.code(e.problem().code());
    }
  }
}
