package io.bergwatch.model.table;

import io.bergwatch.support.json.SchemaName;

/** Why something could not be read. The names, in lower case, are the public reason codes. */
@SchemaName("Reason")
public enum Reason {
  /** No connection: an unknown host, a refused port, a failed handshake, a missing mount. */
  UNREACHABLE(true),
  TIMEOUT(true),
  /** Credentials are missing, wrong or expired. */
  UNAUTHENTICATED(true),
  /** The server asked for fewer requests. */
  THROTTLED(true),
  SERVER_ERROR(true),
  /** An answer that is not the protocol's, such as a proxy's HTML page. */
  BAD_RESPONSE(true),
  /** The credentials are good but lack a permission. */
  DENIED(false),
  /** A file or folder is not there. That alone never means that a table was dropped. */
  NOT_FOUND(false),
  CORRUPT(false),
  /** A view, a later format version, an unknown storage scheme. */
  UNSUPPORTED(false),
  /** Past one of the stated limits. */
  TOO_LARGE(false),
  /** A bug in bergwatch. */
  INTERNAL(false);

  private final boolean shared;

  Reason(boolean shared) {
    this.shared = shared;
  }

  /** Whether the fault lies with a catalog or store, which other tables share. */
  public boolean shared() {
    return shared;
  }

  /** Whether a later attempt may succeed without a fix, so that a read should wait for it. */
  public boolean isTransient() {
    return shared && this != UNAUTHENTICATED;
  }
}
