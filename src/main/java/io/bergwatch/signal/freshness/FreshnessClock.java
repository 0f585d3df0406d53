package io.bergwatch.signal.freshness;

import io.bergwatch.support.json.SchemaName;

/** Which commits keep a table fresh. Maintenance never does. */
@SchemaName("FreshnessClock")
public enum FreshnessClock {
  /** Those that change rows. */
  DATA,
  /** Empty ones too: the writer is alive, though it may have nothing to load. */
  COMMIT
}
