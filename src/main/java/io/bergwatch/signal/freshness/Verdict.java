package io.bergwatch.signal.freshness;

import io.bergwatch.support.json.SchemaName;

/** What a freshness rule makes of a table. */
@SchemaName("Verdict")
public enum Verdict {
  FRESH,
  STALE,
  /**
   * The last change is known only by an upper bound, which is too recent to prove it stale; or the
   * table's rhythm is not learned yet.
   */
  UNKNOWN
}
