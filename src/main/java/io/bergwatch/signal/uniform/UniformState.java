package io.bergwatch.signal.uniform;

import io.bergwatch.support.json.SchemaName;

/** Where the conversion of a Delta table to Iceberg stands. */
@SchemaName("UniformState")
public enum UniformState {
  IN_SYNC,
  BEHIND,
  NEVER_CONVERTED,
  /** The Delta log does not ask for conversion. */
  OFF,
  /** The Delta log cannot be read. */
  UNKNOWN
}
