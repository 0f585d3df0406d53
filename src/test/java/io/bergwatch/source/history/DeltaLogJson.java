package io.bergwatch.source.history;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Locale;

/** A Delta log written by hand, with the actions that the real ones in the resources have. */
public final class DeltaLogJson {
  public static final String ID_COLUMN = column(1, "id", "\"long\"");

  private final Path folder;
  private String tableId = "first";
  private boolean uniform = true;
  private long version;

  public DeltaLogJson(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
  }

  /** The time of the commit with that version. */
  public static Instant time(long version) {
    return MetadataJson.time(version).minusSeconds(5);
  }

  public static String column(int id, String name, String type) {
    return "{\"name\":\"%s\",\"type\":%s,\"nullable\":true,\"metadata\":{\"delta.columnMapping.id\":%d}}"
        .formatted(name, type, id);
  }

  public DeltaLogJson withId(String id) {
    tableId = id;
    return this;
  }

  public DeltaLogJson withUniform(boolean enabled) {
    uniform = enabled;
    return this;
  }

  public DeltaLogJson setSchema(String operation, String... columns) throws IOException {
    ObjectNode action = Json.MAPPER.createObjectNode();
    ObjectNode metadata = action.putObject("metaData").put("id", tableId);
    metadata.put(
        "schemaString", "{\"type\":\"struct\",\"fields\":[" + String.join(",", columns) + "]}");
    metadata
        .putObject("configuration")
        .put("delta.universalFormat.enabledFormats", uniform ? "hudi,iceberg" : "hudi");
    return commit(operation, action.toString());
  }

  public DeltaLogJson create() throws IOException {
    return setSchema("CREATE TABLE", ID_COLUMN);
  }

  public DeltaLogJson append() throws IOException {
    return commit("WRITE", "{\"add\":{\"path\":\"a\",\"dataChange\":true}}");
  }

  public DeltaLogJson optimize() throws IOException {
    return commit("OPTIMIZE", "{\"add\":{\"path\":\"b\",\"dataChange\":false}}");
  }

  public DeltaLogJson commit(String operation, String action) throws IOException {
    String info =
        "{\"commitInfo\":{\"timestamp\":"
            + time(version).toEpochMilli()
            + ",\"operation\":\""
            + operation
            + "\"}}";
    Files.setLastModifiedTime(
        Files.writeString(file(version), info + "\n" + action + "\n"),
        FileTime.from(time(version).plusSeconds(tableId.length())));
    version++;
    return this;
  }

  public void cleanUpBefore(long oldestKept) throws IOException {
    for (long old = 0; old < oldestKept; old++) {
      Files.deleteIfExists(file(old));
    }
  }

  public Path file(long number) {
    return folder.resolve(String.format(Locale.ROOT, "%020d.json", number));
  }
}
