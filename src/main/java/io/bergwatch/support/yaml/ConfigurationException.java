package io.bergwatch.support.yaml;

import io.bergwatch.support.secret.Secrets;

/** A configuration that cannot be used. The message is one line: the place, cause and remedy. */
public final class ConfigurationException extends RuntimeException {
  /** Takes no cause, since a parser's own message may quote a line that holds a secret. */
  public ConfigurationException(String message) {
    super(Secrets.redact(message).replaceAll("\\s*\\R\\s*", " "));
  }
}
