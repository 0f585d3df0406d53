package io.bergwatch.pipeline.poll;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.query.ReadModel;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** Measures the delay of Kafka and the topology: how long heartbeats take to reach the model. */
final class HeartbeatLag {
  private static final int MAX_PENDING = 1_000;

  private final ReadModel model;
  private final Deque<Event.Heartbeat> pending = new ArrayDeque<>();

  HeartbeatLag(ReadModel model) {
    this.model = model;
  }

  synchronized void sent(Event.Heartbeat heartbeat) {
    pending.removeIf(this::hasReturned);
    if (pending.size() < MAX_PENDING) {
      pending.add(heartbeat);
    }
  }

  synchronized void forget(String catalog) {
    pending.removeIf(heartbeat -> heartbeat.catalog().equals(catalog));
  }

  /** The age of the oldest heartbeat that the read model does not show yet. */
  synchronized Duration lag(Instant now) {
    pending.removeIf(this::hasReturned);
    return pending.isEmpty() ? Duration.ZERO : Duration.between(pending.peek().at(), now);
  }

  private boolean hasReturned(Event.Heartbeat heartbeat) {
    CatalogStatus catalog = model.catalog(heartbeat.catalog()).orElse(null);
    return catalog != null && !catalog.heardAt().isBefore(heartbeat.at());
  }
}
