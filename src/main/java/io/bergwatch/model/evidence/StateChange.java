package io.bergwatch.model.evidence;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a table stood against its freshness rule, from one time until its next change or the end of
 * that day in UTC.
 *
 * @param rule in words; null if it has none
 * @param objective the share of time that it is to be fresh
 * @param rootTable the table that it waits on
 * @param missedDeadline the latest one, while it is stale
 */
@RecordBuilder
public record StateChange(
    String table,
    Instant at,
    State state,
    @Nullable String team,
    @Nullable String rule,
    @Nullable Double objective,
    @Nullable String rootTable,
    @Nullable Instant missedDeadline)
    implements StateChangeBuilder.With {

  public enum State {
    FRESH,
    /** By its own fault, as far as lineage shows. */
    STALE,
    STALE_UPSTREAM,
    MAINTENANCE,
    UNREADABLE,
    UNOBSERVED,
    /** It was read, and that gave no verdict. */
    UNKNOWN,
    NO_RULE,
    /** Dropped, renamed or no longer watched. */
    GONE;

    public boolean isStale() {
      return this == STALE || this == STALE_UPSTREAM;
    }
  }
}
