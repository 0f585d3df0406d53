package io.bergwatch.source.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Digest;
import java.io.File;
import org.apache.commons.io.function.Uncheck;

/** How much of a table's history a catalog serves. */
public enum CatalogShape {
  FULL_HISTORY,
  /**
   * The current snapshot alone, with no parent and no metadata log, and a file that is always 0.
   */
  NESSIE;

  public Pointer pointer(String metadataLocation) {
    if (this == FULL_HISTORY) {
      return Pointer.to(metadataLocation);
    }
    ObjectNode table =
        (ObjectNode) Uncheck.get(() -> Json.MAPPER.readTree(new File(metadataLocation)));
    JsonNode head = table.path("current-snapshot-id");
    table.withArray("snapshots").removeIf(snapshot -> !snapshot.get("snapshot-id").equals(head));
    table.remove("metadata-log");
    table.withObject("refs").retain("main");
    table.putArray("snapshot-log");
    for (JsonNode snapshot : table.path("snapshots")) {
      ((ObjectNode) snapshot).remove("parent-snapshot-id");
      table
          .withArray("snapshot-log")
          .addObject()
          .<ObjectNode>set("snapshot-id", head)
          .set("timestamp-ms", snapshot.get("timestamp-ms"));
    }
    String served =
        Locations.child(
            Locations.parent(metadataLocation),
            "00000-" + Digest.of(metadataLocation) + ".metadata.json");
    return Pointer.to(served)
        .withMetadata(MetadataJson.parse(table.toString().getBytes(UTF_8), served));
  }
}
