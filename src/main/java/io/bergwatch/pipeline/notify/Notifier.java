package io.bergwatch.pipeline.notify;

import static java.util.function.Predicate.not;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.kafka.BackgroundService;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.query.RecentIncidents;
import java.time.Clock;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Delivers the incidents topic to every configured receiver. */
public final class Notifier implements BackgroundService {
  record Context(Cluster cluster, SharedState shared, Clock clock) {}

  private final Context context;
  private volatile Map<String, ReceiverWorker> workers = Map.of();
  private boolean closed;

  public Notifier(Cluster cluster, SharedState shared, Clock clock) {
    context = new Context(cluster, shared, clock);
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
    List<Incident> open = context.shared().openIncidents();
    return workers.values().stream().map(worker -> worker.status(open)).toList();
  }

  /** How far that step of the incident has come with each of its receivers. */
  public List<Delivery> deliveries(Incident incident, RecentIncidents.LastStep step) {
    return incident.receivers().stream()
        .map(receiver -> deliveryOf(receiver, incident, step))
        .toList();
  }

  private Delivery deliveryOf(String receiver, Incident incident, RecentIncidents.LastStep step) {
    ReceiverWorker worker = workers.get(receiver);
    if (worker != null) {
      return worker.deliveryOf(incident, step);
    }
    return context
        .shared()
        .outcome(incident.id(), receiver)
        .filter(outcome -> outcome.sequence() >= step.sequence())
        .map(outcome -> Delivery.of(receiver, outcome))
        .orElse(new Delivery(receiver, Delivery.State.SKIPPED, null));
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
