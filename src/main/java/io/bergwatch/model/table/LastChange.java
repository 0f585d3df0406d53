package io.bergwatch.model.table;

import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When something last happened to a table, as exactly as its metadata can tell.
 *
 * @param at the time, an upper bound for it, or, with {@link Bound#NONE}, the oldest time that the
 *     metadata shows
 */
@SchemaName("LastChange")
public record LastChange(Bound bound, Instant at) {

  /** How far {@code at} can be trusted. */
  @SchemaName("LastChange.Bound")
  public enum Bound {
    EXACT,
    /** At that time or earlier: enough to prove a table stale, never to prove it fresh. */
    AT_MOST,
    /** It never happened. */
    NONE
  }

  /** The time to show, which is null for something that never happened. */
  public @Nullable Instant time() {
    return bound == Bound.NONE ? null : at;
  }

  public LastChange asUpperBound() {
    return bound == Bound.EXACT ? new LastChange(Bound.AT_MOST, at) : this;
  }
}
