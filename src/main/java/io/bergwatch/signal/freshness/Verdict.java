package io.bergwatch.signal.freshness;

import io.bergwatch.support.json.SchemaName;

/** The result of a freshness rule. */
@SchemaName("Verdict")
public enum Verdict {
  FRESH,
  STALE,
  /** The last change has only a recent upper bound, or the table's rhythm is not learned yet. */
  UNKNOWN
}
