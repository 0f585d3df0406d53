package io.bergwatch.source.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.support.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/** Metadata written by hand, for what Iceberg's API would refuse or take long over. */
public final class MetadataJson {
  private static final Instant START = Instant.parse("2025-03-02T06:00:00Z");

  public final ObjectNode root = Json.MAPPER.createObjectNode();
  private final Path folder;

  /** An empty table with one column, {@code id}. */
  public MetadataJson(Path folder) {
    this.folder = folder;
    root.put("format-version", 2).put("table-uuid", "first").put("location", folder.toString());
    root.put("last-updated-ms", time(0).toEpochMilli()).put("current-schema-id", 0);
    ObjectNode schema =
        root.putArray("schemas").addObject().put("type", "struct").put("schema-id", 0);
    schema
        .putArray("fields")
        .addObject()
        .put("id", 1)
        .put("name", "id")
        .put("required", false)
        .put("type", "long");
  }

  /** The time of the snapshot with that id. */
  public static Instant time(long id) {
    return START.plusSeconds(60 * id);
  }

  public MetadataJson append(long id) {
    return commit(id, "operation", "append", "added-records", "1");
  }

  /** A snapshot on top of the current one, with the keys and values of its summary. */
  public MetadataJson commit(long id, String... summary) {
    long millis = time(id).toEpochMilli();
    ObjectNode snapshot =
        root.withArray("snapshots").addObject().put("snapshot-id", id).put("timestamp-ms", millis);
    snapshot.set("parent-snapshot-id", root.get("current-snapshot-id"));
    for (int i = 0; i < summary.length; i += 2) {
      snapshot.withObject("summary").put(summary[i], summary[i + 1]);
    }
    root.withArray("snapshot-log").addObject().put("snapshot-id", id).put("timestamp-ms", millis);
    root.put("current-snapshot-id", id).put("last-updated-ms", millis);
    return this;
  }

  public MetadataJson property(String key, String value) {
    root.withObject("properties").put(key, value);
    return this;
  }

  /**
   * Writes the next metadata file, which later ones name in their logs. Returns the table's folder.
   */
  public Path write(String name) throws IOException {
    Path file = Files.createDirectories(folder.resolve("metadata")).resolve(name);
    Files.writeString(file, root.toString());
    root.withArray("metadata-log")
        .addObject()
        .put("metadata-file", file.toString())
        .set("timestamp-ms", root.get("last-updated-ms"));
    return folder;
  }

  /** The same table as a second writer has it. */
  public MetadataJson copy() {
    MetadataJson copy = new MetadataJson(folder);
    copy.root.setAll(root.deepCopy());
    return copy;
  }

  public MetadataFile parse() {
    return parse(root.toString().getBytes(UTF_8), folder + "/metadata/v1.metadata.json");
  }

  public static MetadataFile parse(byte[] content, String location) {
    try (JsonParser parser = JsonFiles.parser(new ByteArrayInputStream(content))) {
      return MetadataFile.parse(parser, location);
    } catch (IOException e) {
      throw JsonFiles.failure(location, e);
    }
  }
}
