package io.bergwatch.policy;

import io.bergwatch.json.SchemaName;

/** How urgent an incident is, least first. */
@SchemaName("Severity")
public enum Severity {
  INFO,
  WARNING,
  CRITICAL
}
