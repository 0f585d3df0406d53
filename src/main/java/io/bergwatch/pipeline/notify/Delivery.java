package io.bergwatch.pipeline.notify;

import io.bergwatch.support.json.SchemaName;

/** How far the latest news of an incident has come with one receiver. */
@SchemaName("Delivery")
public record Delivery(String receiver, State state) {

  /** Only the replica that delivers can tell retrying from pending, and refused from sent. */
  @SchemaName("Delivery.State")
  public enum State {
    PENDING,
    /** It is queued behind, or in, a message that the receiver has not taken. */
    RETRYING,
    SENT,
    /** The receiver turned it down for good. */
    REFUSED,
    /** It is below the receiver's least severity, or the receiver is no longer configured. */
    SKIPPED
  }
}
