package io.bergwatch.pipeline.notify;

import static java.util.function.Predicate.not;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.kafka.BackgroundService;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.model.incident.Incident;
import java.time.Clock;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Delivers the incidents topic to every configured receiver. */
public final class Notifier implements BackgroundService {
  /** What all workers share. {@code openIncidents} blocks until the read model has caught up. */
  record Context(Cluster cluster, Supplier<List<Incident>> openIncidents, Clock clock) {}

  private final Context context;
  private volatile Map<String, ReceiverWorker> workers = Map.of();
  private boolean closed;

  public Notifier(Cluster cluster, Supplier<List<Incident>> openIncidents, Clock clock) {
    context = new Context(cluster, openIncidents, clock);
  }

  /**
   * Starts, replaces and stops workers to match the settings. A changed receiver keeps its backlog.
   *
   * @param baseUrl the address under which people reach the service, with no slash at its end
   */
  public synchronized void configure(List<ReceiverSettings> receivers, String baseUrl) {
    if (closed) {
      return;
    }
    Map<String, ReceiverWorker> before = workers;
    Map<String, ReceiverWorker> after = new LinkedHashMap<>();
    receivers.forEach(settings -> after.put(settings.name(), workerFor(settings, baseUrl)));
    // Two consumers with one member id would fence each other, so the old one stops first.
    stop(before.values().stream().filter(not(after::containsValue)).toList());
    after.values().stream().filter(not(before::containsValue)).forEach(ReceiverWorker::start);
    workers = after;
  }

  private ReceiverWorker workerFor(ReceiverSettings settings, String baseUrl) {
    ReceiverWorker current = workers.get(settings.name());
    return current == null
        ? new ReceiverWorker(settings, baseUrl, new DeliveryStats(settings.name()), context)
        : current.withSettings(settings, baseUrl);
  }

  public List<ReceiverStatus> statuses() {
    return workers.values().stream().map(ReceiverWorker::status).toList();
  }

  /** The state of the incident's last transition, at that offset, for each of its receivers. */
  public List<Delivery> deliveries(Incident incident, long offset) {
    return incident.receivers().stream()
        .map(receiver -> new Delivery(receiver, stateOf(receiver, incident, offset)))
        .toList();
  }

  private Delivery.State stateOf(String receiver, Incident incident, long offset) {
    ReceiverWorker worker = workers.get(receiver);
    return worker == null ? Delivery.State.SKIPPED : worker.stateOf(incident, offset);
  }

  /** Whether every worker makes progress. An unreachable receiver or Kafka is not a stall. */
  @Override
  public boolean live() {
    return workers.values().stream().allMatch(ReceiverWorker::live);
  }

  @Override
  public synchronized void close() {
    closed = true;
    stop(workers.values());
  }

  private static void stop(Collection<ReceiverWorker> stopping) {
    stopping.forEach(ReceiverWorker::requestStop);
    try {
      for (ReceiverWorker worker : stopping) {
        worker.awaitStop();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
