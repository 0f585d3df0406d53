package io.bergwatch.model.policy;

import io.bergwatch.support.json.SchemaName;

/** How urgent an incident is, least first. */
@SchemaName("Severity")
public enum Severity {
  INFO,
  WARNING,
  CRITICAL
}
