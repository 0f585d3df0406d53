package io.bergwatch.pipeline.poll;

import io.bergwatch.model.event.Event;
import io.bergwatch.query.ReadModel;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** Measures the way through Kafka and the topology, by how long heartbeats take to come back. */
final class HeartbeatLag {
  private static final int MAX_PENDING = 1_000;

  private final ReadModel model;
  private final Deque<Event.Heartbeat> pending = new ArrayDeque<>();

  HeartbeatLag(ReadModel model) {
    this.model = model;
  }

  synchronized void sent(Event.Heartbeat heartbeat) {
    removeReturned();
    if (pending.size() < MAX_PENDING) {
      pending.add(heartbeat);
    }
  }

  synchronized void forget(String catalog) {
    pending.removeIf(heartbeat -> heartbeat.catalog().equals(catalog));
  }

  /** How long the oldest heartbeat that has not come back has been under way. */
  synchronized Duration lag(Instant now) {
    removeReturned();
    return pending.isEmpty() ? Duration.ZERO : Duration.between(pending.peek().at(), now);
  }

  private void removeReturned() {
    pending.removeIf(
        heartbeat ->
            model
                .catalog(heartbeat.catalog())
                .filter(catalog -> !catalog.heardAt().isBefore(heartbeat.at()))
                .isPresent());
  }
}
