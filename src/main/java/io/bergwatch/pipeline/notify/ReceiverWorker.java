package io.bergwatch.pipeline.notify;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.LaterFormatException;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.support.Backoff;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The thread that serves one receiver, so that no receiver ever waits for another. */
final class ReceiverWorker {
  private static final Logger LOG = Logger.getLogger(ReceiverWorker.class);

  /** Every call in the loop is bounded by far less. */
  private static final Duration STALL = Duration.ofMinutes(5);

  /** Everything that a courier is given. When any of it changes, a new one takes over. */
  record Orders(ReceiverSettings settings, String baseUrl) {}

  private final Orders orders;
  private final Receiver receiver;
  private final DeliveryStats tally;
  private final Cluster cluster;
  private final Supplier<List<Incident>> openIncidents;
  private final Clock clock;
  private final Thread thread;

  private volatile boolean stopping;
  private volatile boolean starting;
  private volatile long lastTurnNanos = System.nanoTime();
  private @Nullable DeliverySession shift;
  private String lastTrouble = "";
  private int failures;

  ReceiverWorker(
      Orders orders,
      DeliveryStats tally,
      Cluster cluster,
      Supplier<List<Incident>> openIncidents,
      Clock clock) {
    this.orders = orders;
    this.receiver = Receivers.create(orders.settings(), orders.baseUrl());
    this.tally = tally;
    this.cluster = cluster;
    this.openIncidents = openIncidents;
    this.clock = clock;
    thread = new Thread(this::run, "receiver-" + orders.settings().name());
    thread.setDaemon(true);
  }

  Orders orders() {
    return orders;
  }

  DeliveryStats tally() {
    return tally;
  }

  void start() {
    thread.start();
  }

  /** Starting a shift waits for the read model, which takes as long as Kafka stays away. */
  boolean live() {
    return stopping
        || (thread.isAlive() && (starting || System.nanoTime() - lastTurnNanos < STALL.toNanos()));
  }

  void askToStop() {
    stopping = true;
  }

  void awaitStop() throws InterruptedException {
    thread.join(starting ? 1 : 2_000);
    thread.interrupt();
    thread.join(2_000);
  }

  private void run() {
    while (!stopping) {
      try (IncidentLog log = new IncidentLog(cluster, orders.settings().name())) {
        serve(log);
      } catch (InterruptedException e) {
        return;
      } catch (RuntimeException e) {
        pauseAfter(e);
      } finally {
        shift = null;
        tally.standingBy();
      }
    }
  }

  private void serve(IncidentLog log) throws InterruptedException {
    while (!stopping) {
      try {
        turn(log);
        lastTurnNanos = System.nanoTime();
        lastTrouble = "";
        failures = 0;
      } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
        pauseAfter(e);
        // Only a poll rejoins the group, and tells whether the shift still stands.
        log.poll(false, Duration.ZERO);
        shift = log.changedHands() ? null : shift;
      }
    }
    if (shift != null) {
      shift.finish();
    }
  }

  private void turn(IncidentLog log) throws InterruptedException {
    if (shift != null) {
      shift = shift.step() ? shift : null;
    } else if (log.held()) {
      starting = true;
      try {
        log.changedHands();
        shift =
            new DeliverySession(
                log, receiver, ReceiverFilter.of(orders.settings()), openIncidents, tally, clock);
      } finally {
        lastTurnNanos = System.nanoTime();
        starting = false;
      }
    } else {
      standBy(log);
    }
  }

  private void standBy(IncidentLog log) {
    tally.standingBy();
    for (int tick = 0; tick < 10 && !log.held() && !stopping; tick++) {
      log.poll(false, Duration.ofMillis(100));
    }
    log.committed().ifPresent(place -> tally.reached(place.newcomer() ? 0 : place.offset()));
  }

  private void pauseAfter(RuntimeException failure) {
    lastTurnNanos = System.nanoTime();
    if (stopping) {
      return;
    }
    String trouble = failure.getClass().getName();
    if (!trouble.equals(lastTrouble)) {
      LOG.warnf(
          failure instanceof KafkaException || failure instanceof LaterFormatException
              ? null
              : failure,
          "Delivery to receiver %s is held up, and will go on: %s",
          orders.settings().name(),
          failure.getMessage());
    }
    lastTrouble = trouble;
    LockSupport.parkNanos(Backoff.DEFAULT.after(++failures).toNanos());
  }
}
