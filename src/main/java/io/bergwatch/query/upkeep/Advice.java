package io.bergwatch.query.upkeep;

import io.bergwatch.support.json.SchemaName;

/**
 * A maintenance task that a table needs.
 *
 * @param spark the statement that does it in Spark SQL
 * @param trino the same in Trino
 */
@SchemaName("Advice")
public record Advice(Kind code, String message, String spark, String trino) {
  /** The names, in lower case, are public. */
  @SchemaName("Advice.Kind")
  public enum Kind {
    SMALL_FILES,
    DELETE_FILES,
    UNEXPIRED_SNAPSHOTS,
    LARGE_METADATA,
    SHARED_LOCATION
  }
}
