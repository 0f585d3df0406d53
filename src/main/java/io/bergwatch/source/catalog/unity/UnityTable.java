package io.bergwatch.source.catalog.unity;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.source.catalog.http.ApiResponse;
import io.bergwatch.source.catalog.metastore.DeltaTables;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Timestamps;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table as Unity Catalog describes it.
 *
 * @param id identifies the table in a request for storage credentials
 * @param catalogManaged whether commits go through the catalog, so storage may lag behind it
 */
record UnityTable(
    String id,
    @Nullable String location,
    @Nullable String metadataLocation,
    Pointer.DeltaHint delta,
    boolean catalogManaged) {

  /** Whether an entry of the table API is a Delta table that is, or should be, converted. */
  static boolean isUniform(JsonNode table) {
    return isDelta(table)
        && (table.hasNonNull("delta_uniform_iceberg")
            || DeltaTables.isUniformEnabled(ApiResponse.stringMap(table.path("properties"))));
  }

  static boolean isDelta(JsonNode table) {
    return table.path("data_source_format").asText().startsWith("DELTA")
        && !table.path("table_type").asText().equals("VIEW");
  }

  /** From the table API, where only Databricks includes the Iceberg metadata. */
  static UnityTable ofTableApi(JsonNode table) {
    JsonNode iceberg = table.path("delta_uniform_iceberg");
    JsonNode properties = table.path("properties");
    return new UnityTable(
        table.path("table_id").asText(),
        table.path("storage_location").textValue(),
        iceberg.path("metadata_location").textValue(),
        new Pointer.DeltaHint(
            number(iceberg.path("converted_delta_version")),
            time(iceberg.path("converted_delta_timestamp")),
            null,
            Map.of()),
        properties.has("delta.feature.catalogManaged")
            || properties.has("delta.feature.catalogOwned-preview"));
  }

  /** From the Delta API, which also knows the newest commit. */
  static UnityTable ofDeltaApi(JsonNode loaded) {
    JsonNode iceberg = loaded.path("uniform").path("iceberg");
    Long head = number(loaded.path("latest-table-version"));
    Map<Long, String> staged = new HashMap<>();
    for (JsonNode commit : loaded.path("commits")) {
      staged.put(
          commit.path("version").asLong(-1), Locations.name(commit.path("file-name").asText()));
    }
    return new UnityTable(
        loaded.path("metadata").path("table-uuid").asText(),
        loaded.path("metadata").path("location").textValue(),
        iceberg.path("metadata-location").textValue(),
        new Pointer.DeltaHint(
            number(iceberg.path("converted-delta-version")),
            time(iceberg.path("converted-delta-timestamp")),
            head,
            staged),
        head != null);
  }

  /** Whether the Delta API could add anything. */
  boolean isPartial() {
    return metadataLocation == null || catalogManaged;
  }

  /** A copy with the newest commit taken from another response. */
  UnityTable withHeadOf(UnityTable other) {
    Pointer.DeltaHint joined =
        new Pointer.DeltaHint(
            delta.convertedVersion(),
            delta.convertedAt(),
            other.delta().head(),
            other.delta().stagedCommits());
    return new UnityTable(id, location, metadataLocation, joined, catalogManaged);
  }

  private static @Nullable Long number(JsonNode value) {
    return value.asText().matches("\\d{1,18}") ? Long.valueOf(value.asText()) : null;
  }

  private static @Nullable Instant time(JsonNode value) {
    return Timestamps.parse(value.asText()).orElse(null);
  }
}
