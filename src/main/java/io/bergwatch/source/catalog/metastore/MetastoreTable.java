package io.bergwatch.source.catalog.metastore;

import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.storage.Storage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table as a Hive Metastore or Glue describes it.
 *
 * @param kind such as {@code EXTERNAL_TABLE} or {@code VIRTUAL_VIEW}
 * @param path where Spark keeps the real location, when {@code location} is only its placeholder
 */
record MetastoreTable(
    @Nullable String kind,
    Map<String, String> parameters,
    @Nullable String location,
    @Nullable String path) {

  /** An Iceberg table, or a Delta table that is or should be converted to one. */
  public boolean isWatchable() {
    if (kind != null && kind.endsWith("VIEW")) {
      return false;
    }
    return isDelta()
        ? metadataLocation() != null || DeltaTables.isUniformEnabled(parameters)
        : metadataLocation() != null && "iceberg".equalsIgnoreCase(parameters.get("table_type"));
  }

  /** Reads the storage only for a Delta table whose metadata location is not in the catalog. */
  public Lookup lookup(TableName table, Storage storage, @Nullable String knownTag) {
    String metadata = metadataLocation();
    if (isDelta()) {
      String root = path != null ? path : location;
      boolean known = root != null && !root.endsWith("__PLACEHOLDER__");
      return DeltaTables.lookup(
          table, metadata, known ? root : null, Pointer.DeltaHint.EMPTY, storage, knownTag);
    }
    return metadata != null && isWatchable()
        ? Lookup.of(Pointer.to(metadata), knownTag)
        : Lookup.OTHER_FORMAT;
  }

  private boolean isDelta() {
    return "delta".equalsIgnoreCase(parameters.get("spark.sql.sources.provider"))
        || "delta".equalsIgnoreCase(parameters.get("table_type"));
  }

  private @Nullable String metadataLocation() {
    String metadata = parameters.get("metadata_location");
    return metadata == null || metadata.isBlank() ? null : metadata;
  }
}
