package io.bergwatch.cli.demo;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.bergwatch.support.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.types.Types;

/** A UniForm table whose converter stops. Its Delta log is simulated. */
final class StalledConversion implements Scenario {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "payer", Types.StringType.get()));
  private static final String CONVERTED = "delta-version";
  private static final String COMMIT_INFO =
      """
      {"commitInfo":{"timestamp":%s,"operation":"%s","engineInfo":"simulated"}}
      """;
  private static final String CREATE =
      """
      {"protocol":{"minReaderVersion":2,"minWriterVersion":7,\
      "writerFeatures":["columnMapping","icebergCompatV2"]}}
      {"metaData":{"id":"%s","format":{"provider":"parquet"},"schemaString":%s,\
      "partitionColumns":[],"configuration":{"delta.columnMapping.mode":"name",\
      "delta.enableIcebergCompatV2":"true","delta.universalFormat.enabledFormats":"iceberg"}}}
      """;
  private static final String FIELD =
      """
      {"name":"%s","type":"%s","nullable":true,\
      "metadata":{"delta.columnMapping.id":%s,"delta.columnMapping.physicalName":"col-%3$s"}}""";
  private static final String ADD =
      """
      {"add":{"path":%s,"partitionValues":{},"size":%s,"modificationTime":%s,"dataChange":true}}
      """;

  @Override
  public LocalTable create(Path directory, Instant now) {
    LocalTable table = LocalTable.create(directory, SCHEMA, now);
    String schema =
        SCHEMA.columns().stream()
            .map(column -> FIELD.formatted(column.name(), column.type(), column.fieldId()))
            .collect(joining(",", "{\"type\":\"struct\",\"fields\":[", "]}"));
    commit(table, 0, now, "CREATE TABLE", CREATE.formatted(UUID.randomUUID(), Json.write(schema)));
    return table.setProperties(Map.of(CONVERTED, "0"));
  }

  @Override
  public void advance(LocalTable table, boolean failing, Instant now) {
    long converted = Long.parseLong(requireNonNull(table.iceberg().properties().get(CONVERTED)));
    long version = converted + 1;
    while (Files.exists(logFile(table, version))) {
      version++;
    }
    DataFile file = table.dataFile(SteadyLoads.randomRowCount());
    String add =
        ADD.formatted(Json.write(file.location()), file.fileSizeInBytes(), now.toEpochMilli());
    commit(table, version, now, "WRITE", add);
    if (!failing && version == converted + 1) {
      Transaction conversion = table.iceberg().newTransaction();
      conversion.newAppend().appendFile(file).commit();
      conversion
          .updateProperties()
          .set(CONVERTED, Long.toString(version))
          .set("delta-timestamp", Long.toString(now.toEpochMilli()))
          .commit();
      conversion.commitTransaction();
    }
  }

  private static void commit(
      LocalTable table, long version, Instant at, String operation, String actions) {
    String info = COMMIT_INFO.formatted(at.toEpochMilli(), operation);
    LocalFileIO.writeAtomically(logFile(table, version), info + actions);
  }

  private static Path logFile(LocalTable table, long version) {
    String name = String.format(Locale.ROOT, "%020d.json", version);
    return Path.of(table.iceberg().location(), "_delta_log", name);
  }
}
