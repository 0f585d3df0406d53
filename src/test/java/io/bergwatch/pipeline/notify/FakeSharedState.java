package io.bergwatch.pipeline.notify;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.status.Deliveries;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** The read model as a test sets it, with the engine's own record of deliveries. */
final class FakeSharedState implements SharedState {
  final List<Incident> open = new CopyOnWriteArrayList<>();

  /** While false, the read model is behind Kafka. */
  volatile boolean current;

  private final Map<String, Deliveries> deliveries = new ConcurrentHashMap<>();

  @Override
  public void awaitLoaded() {}

  @Override
  public List<Incident> openIncidents() {
    return open;
  }

  @Override
  public Collection<Deliveries> deliveries() {
    return deliveries.values();
  }

  @Override
  public Optional<Deliveries> deliveries(String incidentId) {
    return Optional.ofNullable(deliveries.get(incidentId));
  }

  @Override
  public BooleanSupplier barrier() {
    return () -> current;
  }

  @Override
  public boolean canRecord() {
    return true;
  }

  @Override
  public CompletableFuture<Void> record(Event.Delivered event) {
    deliveries.compute(event.incident().id(), (id, before) -> Deliveries.after(before, event));
    return CompletableFuture.completedFuture(null);
  }
}
