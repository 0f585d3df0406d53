package io.bergwatch.pipeline.notify;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.DeliveryOutcome;
import io.bergwatch.support.json.SchemaName;
import org.jspecify.annotations.Nullable;

/**
 * How far an incident's last step has come with one receiver.
 *
 * @param reason the receiver's answer to a message that it refused
 */
@SchemaName("Delivery")
public record Delivery(String receiver, State state, @Nullable String reason) {
  @SchemaName("Delivery.State")
  public enum State {
    PENDING,
    /** It is queued behind, or in, a message that the receiver has not accepted. */
    RETRYING,
    SENT,
    /** The receiver rejected it permanently. */
    REFUSED,
    /** It is below the receiver's minimum severity, or the receiver is no longer configured. */
    SKIPPED,
    /** The receiver asked never to be called again, so it waits for new settings. */
    STOPPED,
    /** Its turn has passed, and there is no record of the outcome. */
    UNKNOWN
  }

  static Delivery of(String receiver, DeliveryOutcome outcome) {
    State state =
        switch (requireNonNullElse(outcome.result(), DeliveryOutcome.Result.SKIPPED)) {
          case SENT -> State.SENT;
          case REFUSED -> State.REFUSED;
          case SKIPPED -> State.SKIPPED;
        };
    return new Delivery(receiver, state, outcome.reason());
  }
}
