package io.bergwatch.model.table;

import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Text;

/** A failed read: a stable code, and a sentence with the cause and the remedy. */
@SchemaName("Problem")
public record Problem(Reason code, String message) {
  public Problem {
    message = Text.clip(Secrets.redact(message), 1_000);
  }

  /** The problem for any failure of a read, expected or not. */
  public static Problem of(Throwable failure) {
    return failure instanceof ReadException read
        ? read.problem()
        : new Problem(Reason.INTERNAL, "Unexpected " + failure + ". Please report this as a bug.");
  }
}
