package io.bergwatch.evidence.store;

import io.bergwatch.support.secret.Secrets;

/** The evidence tables cannot be used. The message has the cause and the remedy, and no secret. */
public final class EvidenceException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public EvidenceException(String message) {
    super(Secrets.redact(message));
  }
}
