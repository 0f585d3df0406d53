package io.bergwatch.model.status;

import io.bergwatch.model.table.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The name under which a table's id was found.
 *
 * @param movedAt when the table's state was passed to that name, if it was
 */
public record Successor(TableName table, Kind kind, Instant foundAt, @Nullable Instant movedAt) {
  public enum Kind {
    /** The name is new. */
    RENAME,
    /** The table took the name of another, whose history and baseline go on. */
    SWAP,
    /** Only the configuration's name for the catalog has changed. */
    CATALOG_RENAME
  }
}
