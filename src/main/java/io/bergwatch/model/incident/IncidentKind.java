package io.bergwatch.model.incident;

import io.bergwatch.support.json.SchemaName;

/** What is wrong. A table or catalog has at most one open incident of each kind. */
@SchemaName("IncidentKind")
public enum IncidentKind {
  STALE,
  UNIFORM_LAG,
  SCHEMA_DRIFT,
  DROPPED,
  UNREADABLE,
  CATALOG_UNREACHABLE,
  UNOBSERVED,
  VOLUME;

  /** Whether an operator can end it by accepting the new state of things. */
  public boolean acceptable() {
    return this == SCHEMA_DRIFT || this == DROPPED || this == VOLUME;
  }
}
