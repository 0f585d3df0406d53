package io.bergwatch.kafka;

/** A record is from a later release. Readers stop at it, because skipping it would lose it. */
public final class LaterFormatException extends RuntimeException {
  LaterFormatException(String what) {
    super(
        "a later release wrote a record "
            + what
            + ". Nothing is lost: upgrade this replica, and it goes on from that record");
  }
}
