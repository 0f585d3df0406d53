package io.bergwatch.signal.freshness;

import io.bergwatch.support.json.SchemaName;

/** The result of a freshness rule. */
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
