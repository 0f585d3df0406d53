package io.bergwatch.model.incident;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How the delivery of one step of an incident to one receiver ended.
 *
 * @param sequence of that step
 * @param result null if the step needed no message, so that the result before it stands
 * @param reason the receiver's answer to a message that it refused
 * @param open whether the receiver now takes the incident to be open
 */
public record DeliveryOutcome(
    int sequence, Instant at, @Nullable Result result, @Nullable String reason, boolean open) {

  public enum Result {
    SENT,
    REFUSED,
    SKIPPED
  }

  /** With the earlier result, if this outcome has none of its own. */
  public DeliveryOutcome after(@Nullable DeliveryOutcome earlier) {
    return result != null || earlier == null
        ? this
        : new DeliveryOutcome(sequence, at, earlier.result, earlier.reason, open);
  }
}
