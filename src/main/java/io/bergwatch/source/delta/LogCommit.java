package io.bergwatch.source.delta;

import io.bergwatch.model.table.Change;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a commit file that the monitor uses.
 *
 * @param metadata null unless the commit set the table's schema or properties
 */
record LogCommit(
    long version,
    Instant at,
    @Nullable String operation,
    Change.Effect effect,
    @Nullable String engine,
    @Nullable DeltaMetadata metadata) {

  /** As in Iceberg, {@code ALTER TABLE} does not show that a pipeline is running. */
  boolean onlyAltersTable() {
    return effect == Change.Effect.EMPTY && metadata != null;
  }

  boolean isLoad() {
    return Change.DeltaCommit.isLoad(effect, operation);
  }
}
