package io.bergwatch.source.delta;

import io.bergwatch.model.table.Change;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a monitor needs of one commit file.
 *
 * @param metadata null unless the commit set the table's schema or properties
 */
record LogCommit(
    long version,
    Instant at,
    @Nullable String operation,
    Change.Effect effect,
    @Nullable String engine,
    @Nullable TableMetadata metadata) {

  /**
   * {@code ALTER TABLE} does not show that a pipeline is alive, any more than it does in Iceberg.
   */
  boolean ticksCommitClock() {
    return effect == Change.Effect.DATA || (effect == Change.Effect.EMPTY && metadata == null);
  }
}
