package io.bergwatch.model.incident;

import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables downstream of an incident's table.
 *
 * @param tables how many there are, at any distance
 * @param staleTables how many of those are stale because of it
 * @param teams of all of them, in order
 * @param readers some of those that read it directly
 */
@SchemaName("Impact")
public record Impact(int tables, int staleTables, List<String> teams, List<Reader> readers) {
  /**
   * {@code columns} are the broken ones that it reads; null without column lineage, or a schema
   * change.
   */
  @SchemaName("Impact.Reader")
  public record Reader(TableName table, @Nullable List<String> columns) {}
}
