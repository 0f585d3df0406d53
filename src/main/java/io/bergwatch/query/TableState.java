package io.bergwatch.query;

import io.bergwatch.support.json.SchemaName;

/** One word for where a table stands, worst first. Only the last two are good news. */
@SchemaName("Condition")
public enum TableState {
  DROPPED,
  STALE,
  SCHEMA_DRIFT,
  UNIFORM_LAG,
  VOLUME,
  /** Its last read failed. */
  UNREADABLE,
  /** Nobody is reading it. */
  UNOBSERVED,
  /** It was read, and that proves neither good nor bad. */
  UNKNOWN,
  FRESH,
  /** Nothing is wrong, but no freshness rule applies. */
  MEASURED
}
