package io.bergwatch.pipeline.notify;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.DeliveryOutcome;
import io.bergwatch.model.incident.Incident;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Writes one receiver's outcomes to Kafka, before its offset moves past their steps. */
final class OutcomeRecorder {
  private static final int MAX_UNRECORDED = 20_000;
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private final String receiver;
  private final SharedState shared;
  private final Map<String, Event.Delivered> unrecorded = new LinkedHashMap<>();

  OutcomeRecorder(String receiver, SharedState shared) {
    this.receiver = receiver;
    this.shared = shared;
  }

  void add(Incident incident, DeliveryOutcome outcome) {
    unrecorded.merge(
        incident.id(),
        new Event.Delivered(incident, receiver, outcome),
        (earlier, later) ->
            new Event.Delivered(incident, receiver, outcome.after(earlier.outcome())));
    if (unrecorded.size() > MAX_UNRECORDED) {
      unrecorded.remove(unrecorded.keySet().iterator().next());
    }
  }

  /** False if Kafka has not confirmed them all. What is left is sent again by the next call. */
  boolean flush() throws InterruptedException {
    if (unrecorded.isEmpty() || !shared.canRecord()) {
      return true;
    }
    List<Event.Delivered> events = List.copyOf(unrecorded.values());
    // One goes first: if Kafka is down, every send blocks until it times out.
    if (!record(events.subList(0, 1)) || !record(events.subList(1, events.size()))) {
      return false;
    }
    unrecorded.clear();
    return true;
  }

  private boolean record(List<Event.Delivered> events) throws InterruptedException {
    try {
      CompletableFuture.allOf(events.stream().map(shared::record).toArray(CompletableFuture[]::new))
          .get(TIMEOUT.toMillis() + events.size(), TimeUnit.MILLISECONDS);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }
}
