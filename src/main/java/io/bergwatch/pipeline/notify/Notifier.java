package io.bergwatch.pipeline.notify;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.model.incident.Incident;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Delivers the incidents topic to every configured receiver. */
public final class Notifier implements AutoCloseable {
  private final Cluster cluster;
  private final Supplier<List<Incident>> openIncidents;
  private final Clock clock;

  private volatile List<ReceiverWorker> couriers = List.of();
  private boolean closed;

  /** The supplier of open incidents blocks until the read model has caught up. */
  public Notifier(Cluster cluster, Supplier<List<Incident>> openIncidents, Clock clock) {
    this.cluster = cluster;
    this.openIncidents = openIncidents;
    this.clock = clock;
  }

  /**
   * Starts, changes and stops deliveries to match. A changed receiver keeps its backlog.
   *
   * @param baseUrl the address under which people reach the service, with no slash at its end
   */
  public synchronized void configure(List<ReceiverSettings> receivers, String baseUrl) {
    if (closed) {
      return;
    }
    List<ReceiverWorker> before = couriers;
    List<ReceiverWorker> after =
        receivers.stream()
            .map(settings -> courierFor(new ReceiverWorker.Orders(settings, baseUrl)))
            .toList();
    // Two members with one id would fence each other, so the old one goes first.
    stop(before.stream().filter(courier -> !after.contains(courier)).toList());
    after.stream().filter(courier -> !before.contains(courier)).forEach(ReceiverWorker::start);
    couriers = after;
  }

  private ReceiverWorker courierFor(ReceiverWorker.Orders orders) {
    String name = orders.settings().name();
    Optional<ReceiverWorker> namesake =
        couriers.stream().filter(courier -> name(courier).equals(name)).findAny();
    DeliveryStats tally =
        namesake.map(ReceiverWorker::tally).orElseGet(() -> new DeliveryStats(name));
    return namesake
        .filter(courier -> courier.orders().equals(orders))
        .orElseGet(() -> new ReceiverWorker(orders, tally, cluster, openIncidents, clock));
  }

  public List<ReceiverStatus> statuses() {
    return couriers.stream()
        .map(courier -> courier.tally().status(courier.orders().settings().type()))
        .toList();
  }

  /**
   * How far the incident's last transition, at that offset, has come with each of its receivers.
   */
  public List<Delivery> deliveries(Incident incident, long offset) {
    return incident.receivers().stream()
        .map(receiver -> new Delivery(receiver, stateOf(receiver, incident, offset)))
        .toList();
  }

  private Delivery.State stateOf(String receiver, Incident incident, long offset) {
    return couriers.stream()
        .filter(courier -> name(courier).equals(receiver))
        .filter(
            courier -> ReceiverFilter.of(courier.orders().settings()).includes(incident.routing()))
        .map(courier -> courier.tally().stateOf(offset))
        .findAny()
        .orElse(Delivery.State.SKIPPED);
  }

  /** Whether every loop makes progress. A dead receiver, or an absent Kafka, is no stall. */
  public boolean live() {
    return couriers.stream().allMatch(ReceiverWorker::live);
  }

  @Override
  public synchronized void close() {
    closed = true;
    stop(couriers);
  }

  private static String name(ReceiverWorker courier) {
    return courier.orders().settings().name();
  }

  private static void stop(List<ReceiverWorker> leaving) {
    leaving.forEach(ReceiverWorker::askToStop);
    try {
      for (ReceiverWorker courier : leaving) {
        courier.awaitStop();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
