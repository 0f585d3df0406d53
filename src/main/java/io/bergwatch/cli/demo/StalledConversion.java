package io.bergwatch.cli.demo;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.bergwatch.support.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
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

  @Override
  public LocalTable create(Path directory, Instant now) {
    LocalTable table = LocalTable.create(directory, SCHEMA, now);
    commit(
        table,
        0,
        now,
        "CREATE TABLE",
        List.of(Map.of("protocol", protocol()), Map.of("metaData", metadata(now))));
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
    commit(table, version, now, "WRITE", List.of(Map.of("add", added(file, now))));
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
      LocalTable table, long version, Instant at, String operation, List<Object> actions) {
    Object info =
        Map.of(
            "commitInfo",
            Map.of(
                "timestamp", at.toEpochMilli(), "operation", operation, "engineInfo", "simulated"));
    LocalFileIO.writeAtomically(
        logFile(table, version),
        Stream.concat(Stream.of(info), actions.stream())
            .map(Json::write)
            .collect(joining("\n", "", "\n")));
  }

  private static Path logFile(LocalTable table, long version) {
    return Path.of(
        table.iceberg().location(),
        "_delta_log",
        String.format(Locale.ROOT, "%020d.json", version));
  }

  private static Object protocol() {
    return Map.of(
        "minReaderVersion", 2,
        "minWriterVersion", 7,
        "writerFeatures", List.of("columnMapping", "icebergCompatV2"));
  }

  private static Object metadata(Instant now) {
    List<Object> fields = SCHEMA.columns().stream().map(StalledConversion::field).toList();
    return Map.of(
        "id", UUID.randomUUID().toString(),
        "format", Map.of("provider", "parquet"),
        "schemaString", Json.write(Map.of("type", "struct", "fields", fields)),
        "partitionColumns", List.of(),
        "createdTime", now.toEpochMilli(),
        "configuration",
            Map.of(
                "delta.columnMapping.mode", "name",
                "delta.enableIcebergCompatV2", "true",
                "delta.universalFormat.enabledFormats", "iceberg"));
  }

  private static Object field(Types.NestedField column) {
    return Map.of(
        "name", column.name(),
        "type", column.type().toString(),
        "nullable", true,
        "metadata",
            Map.of(
                "delta.columnMapping.id",
                column.fieldId(),
                "delta.columnMapping.physicalName",
                "col-" + column.fieldId()));
  }

  private static Object added(DataFile file, Instant now) {
    return Map.of(
        "path", file.location(),
        "partitionValues", Map.of(),
        "size", file.fileSizeInBytes(),
        "modificationTime", now.toEpochMilli(),
        "dataChange", true);
  }
}
