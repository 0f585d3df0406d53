package io.bergwatch.table;

import io.bergwatch.json.SchemaName;
import io.bergwatch.secret.Secrets;

/** Something odd that did not stop a read. The code is stable and in snake case. */
@SchemaName("Warning")
public record Warning(String code, String message) {
  public Warning {
    message = Words.clip(Secrets.redact(message), 1_000);
  }
}
