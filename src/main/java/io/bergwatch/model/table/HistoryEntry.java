package io.bergwatch.model.table;

import java.time.Instant;

/** One thing that happened to a table. */
public sealed interface HistoryEntry permits Change, SchemaVersion {
  /** When readers could first see it, by the writer's clock. */
  Instant at();
}
