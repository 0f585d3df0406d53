package io.bergwatch.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.bergwatch.source.history.DeltaLogJson;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** Writes tables that are large in one way each, as streams, so that any size can be made. */
final class LargeTables {
  private static final long START = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();
  private static final String ID_FIELD =
      "{\"id\":1,\"name\":\"id\",\"required\":false,\"type\":\"long\"}";

  /** As Spark writes it. */
  private static final String SNAPSHOT =
      """
      {"sequence-number":#,"snapshot-id":7661618707453#,"parent-snapshot-id":7661618707453^,\
      "timestamp-ms":@,"summary":{"operation":"append","spark.app.id":"application_1798171950129_0042",\
      "manifests-created":"1","manifests-kept":"#","manifests-replaced":"0","added-data-files":"1",\
      "added-records":"3000","added-files-size":"64800","changed-partition-count":"1",\
      "total-records":"#000","total-files-size":"#00000","total-data-files":"#","total-delete-files":"0",\
      "total-position-deletes":"0","total-equality-deletes":"0","engine-version":"3.5.10",\
      "app-id":"application_1798171950129_0042","engine-name":"spark","iceberg-version":"Apache Iceberg 1.12.0"},\
      "manifest-list":"/warehouse/db/orders/metadata/snap-7661618707453#-1-cfe22368-7375-4653-9368-ac67158a0fd1.avro",\
      "schema-id":0}""";

  @FunctionalInterface
  private interface Part {
    void write(Writer out) throws IOException;
  }

  private LargeTables() {}

  static void snapshots(Path table, int count) throws IOException {
    write(
        table,
        "v1.metadata.json",
        1,
        out -> {
          out.write(
              schemas(ID_FIELD)
                  + ",\"current-snapshot-id\":7661618707453"
                  + count
                  + ",\"snapshots\":[");
          repeat(
              out,
              count,
              n ->
                  SNAPSHOT
                      .replace("#", "" + n)
                      .replace("^", "" + (n - 1))
                      .replace("@", "" + time(n)));
          out.write("],\"snapshot-log\":[");
          repeat(
              out,
              count,
              n -> "{\"timestamp-ms\":" + time(n) + ",\"snapshot-id\":7661618707453" + n + "}");
          out.write("]");
        });
  }

  /** Each file names its predecessor. A copy has lost the times at which they were written. */
  static void metadataFiles(Path table, int count, boolean copied) throws IOException {
    for (int number = 1; number <= count; number++) {
      String log =
          ",\"metadata-log\":[{\"timestamp-ms\":"
              + time(number - 1)
              + ",\"metadata-file\":\"v"
              + (number - 1)
              + ".metadata.json\"}]";
      Path file =
          write(
              table,
              "v" + number + ".metadata.json",
              number,
              out -> out.write(schemas(ID_FIELD) + log));
      Files.setLastModifiedTime(file, FileTime.fromMillis(copied ? 0 : time(number)));
    }
  }

  /** With no checksum or checkpoint to help, and converted only at the start. */
  static void deltaCommits(Path table, int count) throws IOException {
    DeltaLogJson log = new DeltaLogJson(table.resolve("_delta_log")).create();
    for (int version = 1; version < count; version++) {
      log.append();
    }
    write(
        table,
        "v1.metadata.json",
        1,
        out -> out.write(schemas(ID_FIELD) + ",\"properties\":{\"delta-version\":\"1\"}"));
  }

  /** Each schema has one column more than the one before, and the last has {@code columns}. */
  static void columns(Path table, int columns, int schemas) throws IOException {
    write(
        table,
        "v1.metadata.json",
        1,
        out -> {
          out.write("\"schemas\":[");
          repeat(
              out,
              schemas,
              id ->
                  IntStream.rangeClosed(1, columns - schemas + id)
                      .mapToObj(
                          n ->
                              "{\"id\":"
                                  + n
                                  + ",\"name\":\"sensor_"
                                  + n
                                  + "\",\"required\":false,\"type\":\"double\"}")
                      .collect(
                          joining(
                              ",",
                              "{\"type\":\"struct\",\"schema-id\":" + id + ",\"fields\":[",
                              "]}")));
          out.write("],\"current-schema-id\":" + schemas);
        });
  }

  static void nesting(Path table, int levels) throws IOException {
    String list = "{\"type\":\"list\",\"element-id\":2,\"element-required\":false,\"element\":";
    String field =
        ID_FIELD.replace("\"long\"", list.repeat(levels) + "\"long\"" + "}".repeat(levels));
    write(table, "v1.metadata.json", 1, out -> out.write(schemas(field)));
  }

  /**
   * A small gzip file with that many MiB in one text: a column's name, or a property that is not
   * needed.
   */
  static void inflating(Path table, int mebibytes, boolean inSchema) throws IOException {
    String mebibyte = "x".repeat(1 << 20);
    write(
        table,
        "v1.gz.metadata.json",
        1,
        out -> {
          out.write(
              inSchema
                  ? "\"schemas\":[{\"fields\":[{\"name\":\""
                  : schemas(ID_FIELD) + ",\"properties\":{\"note\":\"");
          for (int i = 0; i < mebibytes; i++) {
            out.write(mebibyte);
          }
          out.write(inSchema ? "\"}]}]" : "\"}");
        });
  }

  private static long time(int step) {
    return START + 60_000L * step;
  }

  private static String schemas(String field) {
    return "\"current-schema-id\":0,\"schemas\":[{\"type\":\"struct\",\"schema-id\":0,\"fields\":["
        + field
        + "]}]";
  }

  private static void repeat(Writer out, int count, IntFunction<String> item) throws IOException {
    for (int n = 1; n <= count; n++) {
      out.write(n == 1 ? "" : ",");
      out.write(item.apply(n));
    }
  }

  private static Path write(Path table, String name, int step, Part rest) throws IOException {
    Path file = Files.createDirectories(table.resolve("metadata")).resolve(name);
    try (OutputStream bytes = Files.newOutputStream(file);
        Writer out =
            new BufferedWriter(
                new OutputStreamWriter(
                    name.contains(".gz.") ? new GZIPOutputStream(bytes) : bytes, UTF_8))) {
      out.write(
          "{\"format-version\":2,\"table-uuid\":\"large\",\"last-updated-ms\":" + time(step) + ",");
      rest.write(out);
      out.write("}");
    }
    return file;
  }
}
