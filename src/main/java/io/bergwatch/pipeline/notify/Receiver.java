package io.bergwatch.pipeline.notify;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One kind of destination: builds its messages and sends them. */
interface Receiver {
  DeliveryLimits limits();

  /** Whether the destination keeps open alerts, which must be ended. */
  default boolean tracksOpenIncidents() {
    return false;
  }

  /**
   * The messages for a batch of transitions, in sending order.
   *
   * @param open the receiver's open incidents after those transitions
   */
  List<Message> compose(List<Transition> batch, Collection<Incident> open, Instant now);

  /** Messages that must be sent again so that they do not expire. Called when nothing is due. */
  default List<Message> resend(Collection<Incident> open, Instant now) {
    return List.of();
  }

  /** One attempt. The future always completes with a reply, never with an exception. */
  CompletableFuture<Reply> send(Message message, Instant now);
}
