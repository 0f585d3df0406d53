package io.bergwatch.table;

import io.bergwatch.json.SchemaName;
import io.bergwatch.secret.Secrets;

/** A failed read: a stable code, and a sentence with the cause and the remedy. */
@SchemaName("Problem")
public record Problem(Reason code, String message) {
  public Problem {
    message = Words.clip(Secrets.redact(message), 1_000);
  }

  /** What any failure of a read comes to, expected or not. */
  public static Problem of(Throwable failure) {
    return failure instanceof ReadException read
        ? read.problem()
        : new Problem(Reason.INTERNAL, "Unexpected " + failure + ". Please report this as a bug.");
  }
}
