package io.bergwatch.pipeline.notify;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.DeliveryOutcome;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.status.Deliveries;
import io.bergwatch.query.ReadModel;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** What delivery needs of the state that all replicas share. */
public interface SharedState {
  /** Blocks until that state has been read from Kafka. */
  void awaitLoaded();

  List<Incident> openIncidents();

  Collection<Deliveries> deliveries();

  Optional<Deliveries> deliveries(String incidentId);

  /** The result tells when the methods above show all that was written before this call. */
  BooleanSupplier barrier();

  /** False while a replica is running that would skip the record. */
  boolean canRecord();

  CompletableFuture<Void> record(Event.Delivered event);

  static SharedState of(
      ReadModel model, Function<Event, CompletableFuture<Void>> sender, Clock clock) {
    return new SharedState() {
      @Override
      public void awaitLoaded() {
        model.whenCaughtUp().join();
      }

      @Override
      public List<Incident> openIncidents() {
        return model.openIncidents();
      }

      @Override
      public Collection<Deliveries> deliveries() {
        return model.deliveries();
      }

      @Override
      public Optional<Deliveries> deliveries(String incidentId) {
        return model.deliveries(incidentId);
      }

      @Override
      public BooleanSupplier barrier() {
        return model.barrier();
      }

      @Override
      public boolean canRecord() {
        return !model.hasFirstReleaseReplicaAt(clock.instant());
      }

      @Override
      public CompletableFuture<Void> record(Event.Delivered event) {
        return sender.apply(event);
      }
    };
  }

  default Optional<DeliveryOutcome> outcome(String incidentId, String receiver) {
    return deliveries(incidentId).map(all -> all.receivers().get(receiver));
  }
}
