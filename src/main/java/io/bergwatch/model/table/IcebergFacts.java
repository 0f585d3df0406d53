package io.bergwatch.model.table;

import io.bergwatch.support.secret.Secrets;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a table's current Iceberg metadata says.
 *
 * @param updatedAt the file's {@code last-updated-ms}
 * @param location the table's root, as the metadata gives it
 * @param currentSnapshotId the head of the watched branch
 * @param sequenceNumber of that snapshot; null in format version 1
 * @param schemaDigest tells whether a later schema differs from the last one reported
 * @param ruleProperties the table's properties that begin with {@code bergwatch.}, without that;
 *     null if an earlier release read it
 */
@RecordBuilder
public record IcebergFacts(
    String metadataLocation,
    Instant updatedAt,
    @Nullable String tableUuid,
    @Nullable String location,
    int formatVersion,
    @Nullable String currentSnapshotId,
    @Nullable Long sequenceNumber,
    String schemaDigest,
    String partitionSpec,
    String sortOrder,
    Activity activity,
    TableSize footprint,
    Ids ids,
    @Nullable Map<String, String> ruleProperties)
    implements IcebergFactsBuilder.With {

  /**
   * Tells a later read which definitions are new.
   *
   * @param highestSchema a schema with a greater id was made since, even if it is no longer current
   */
  public record Ids(int highestSchema, int partitionSpec, int sortOrder) {}

  /** The metadata's location as it may be shown. A catalog can put a signature in it. */
  public String maskedLocation() {
    return Secrets.redact(metadataLocation);
  }
}
