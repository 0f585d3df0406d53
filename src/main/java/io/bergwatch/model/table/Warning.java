package io.bergwatch.model.table;

import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Text;

/** Something odd that did not stop a read. The code is stable and in snake case. */
@SchemaName("Warning")
public record Warning(String code, String message) {
  public Warning {
    message = Text.clip(Secrets.redact(message), 1_000);
  }
}
