package io.bergwatch.kafka;

import io.bergwatch.support.secret.Secrets;

/** The cluster cannot be used. The message names the cause and the remedy, and holds no secret. */
public final class ClusterException extends RuntimeException {
  private final boolean isTransient;

  ClusterException(String message, boolean isTransient) {
    super(Secrets.redact(message));
    this.isTransient = isTransient;
  }

  /** Whether waiting may help; if not, someone has to change a setting. */
  public boolean isTransient() {
    return isTransient;
  }
}
