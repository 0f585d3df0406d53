package io.bergwatch.model.incident;

import com.fasterxml.jackson.annotation.JsonValue;
import io.bergwatch.support.json.SchemaName;

/**
 * What is wrong. A table or catalog has at most one open incident of each kind. This is no enum, so
 * that a signal can declare its own kind, and a later release's kinds are passed on.
 */
@SchemaName("IncidentKind")
public record IncidentKind(@JsonValue String code) {
  public static final IncidentKind STALE = new IncidentKind("stale");
  public static final IncidentKind UNIFORM_LAG = new IncidentKind("uniform_lag");
  public static final IncidentKind SCHEMA_DRIFT = new IncidentKind("schema_drift");
  public static final IncidentKind DROPPED = new IncidentKind("dropped");
  public static final IncidentKind RENAMED = new IncidentKind("renamed");
  public static final IncidentKind UNREADABLE = new IncidentKind("unreadable");
  public static final IncidentKind CATALOG_UNREACHABLE = new IncidentKind("catalog_unreachable");
  public static final IncidentKind UNOBSERVED = new IncidentKind("unobserved");

  @Override
  public String toString() {
    return code;
  }
}
