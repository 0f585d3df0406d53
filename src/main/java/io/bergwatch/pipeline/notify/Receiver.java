package io.bergwatch.pipeline.notify;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One kind of destination: what to say to it, and how to send that. */
interface Receiver {

  DeliveryLimits pace();

  /** Whether it mirrors the open incidents, and so is given them. Otherwise it is given none. */
  default boolean mirrors() {
    return false;
  }

  /**
   * The messages that tell of some transitions, in the order in which to send them.
   *
   * @param open the receiver's open incidents after those transitions
   */
  List<Message> compose(List<Transition> batch, Collection<Incident> open, Instant now);

  /** What it must be told again by now, lest it forget. Asked whenever nothing else is due. */
  default List<Message> repeat(Collection<Incident> open, Instant now) {
    return List.of();
  }

  /** One attempt. The future always completes, and with a reply. */
  CompletableFuture<Reply> send(Message message, Instant now);
}
