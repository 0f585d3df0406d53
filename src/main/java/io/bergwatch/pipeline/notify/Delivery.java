package io.bergwatch.pipeline.notify;

import io.bergwatch.support.json.SchemaName;

/** The delivery state of an incident's last transition, for one receiver. */
@SchemaName("Delivery")
public record Delivery(String receiver, State state) {

  /** Only the replica that delivers can tell retrying from pending, and refused from sent. */
  @SchemaName("Delivery.State")
  public enum State {
    PENDING,
    /** It is queued behind, or in, a message that the receiver has not accepted. */
    RETRYING,
    SENT,
    /** The receiver rejected it permanently. */
    REFUSED,
    /** It is below the receiver's minimum severity, or the receiver is no longer configured. */
    SKIPPED
  }
}
