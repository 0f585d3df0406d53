package io.bergwatch.pipeline.notify;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.kafka.LaterFormatException;
import io.bergwatch.model.incident.DeliveryOutcome;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.query.RecentIncidents;
import io.bergwatch.support.Backoff;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The thread that serves one receiver, so that no receiver ever waits for another. */
final class ReceiverWorker {
  private static final Logger LOG = Logger.getLogger(ReceiverWorker.class);

  /** Every call in the loop has a much shorter timeout. */
  private static final Duration STALL_TIMEOUT = Duration.ofMinutes(5);

  private final ReceiverSettings settings;
  private final String baseUrl;
  private final Receiver receiver;
  private final ReceiverFilter filter;
  private final DeliveryStats stats;
  private final Notifier.Context context;
  private final Thread thread;

  private volatile boolean stopping;
  private volatile boolean starting;
  private volatile long lastStepNanos = System.nanoTime();
  private @Nullable DeliverySession session;
  private String lastFailureType = "";
  private int failures;

  ReceiverWorker(
      ReceiverSettings settings, String baseUrl, DeliveryStats stats, Notifier.Context context) {
    this.settings = settings;
    this.baseUrl = baseUrl;
    this.receiver = Receivers.create(settings, baseUrl);
    this.filter = ReceiverFilter.of(settings);
    this.stats = stats;
    this.context = context;
    thread = new Thread(this::run, "receiver-" + settings.name());
    thread.setDaemon(true);
  }

  /** This worker if nothing has changed, or else a new one that keeps the statistics. */
  ReceiverWorker withSettings(ReceiverSettings settings, String baseUrl) {
    boolean same = settings.equals(this.settings) && baseUrl.equals(this.baseUrl);
    return same ? this : new ReceiverWorker(settings, baseUrl, stats, context);
  }

  /**
   * A refusal counts as an error for as long as its incident is open, and has had no later step.
   */
  ReceiverStatus status(List<Incident> open) {
    ReceiverStatus status = stats.status(settings.type());
    if (status.lastError() != null) {
      return status;
    }
    String refusal =
        open.stream()
            .flatMap(
                incident ->
                    outcomeOf(incident)
                        .map(DeliveryOutcome::reason)
                        .map(
                            reason ->
                                "it refused the message about "
                                    + incident.subject()
                                    + ": "
                                    + reason)
                        .stream())
            .findFirst()
            .orElse(null);
    return ReceiverStatusBuilder.from(status).withLastError(refusal);
  }

  private Optional<DeliveryOutcome> outcomeOf(Incident incident) {
    return context.shared().outcome(incident.id(), settings.name());
  }

  Delivery deliveryOf(Incident incident, RecentIncidents.LastStep step) {
    String name = settings.name();
    DeliveryOutcome outcome = outcomeOf(incident).orElse(null);
    boolean included = filter.includes(incident.routing());
    if (outcome != null && outcome.sequence() >= step.sequence()) {
      boolean dueNow =
          included
              && !outcome.open()
              && incident.resolvedAt() == null
              && outcome.sequence() <= incident.sequence();
      return dueNow
          ? new Delivery(name, stats.stateOf(Long.MAX_VALUE, context.clock().instant()), null)
          : Delivery.of(name, outcome);
    }
    boolean concerned = included || (outcome != null && outcome.open());
    return new Delivery(
        name,
        concerned
            ? stats.stateOf(step.offset(), context.clock().instant())
            : Delivery.State.SKIPPED,
        null);
  }

  void start() {
    thread.start();
  }

  /** A new session waits for the read model, and so for as long as Kafka is unreachable. */
  boolean live() {
    boolean recentStep = System.nanoTime() - lastStepNanos < STALL_TIMEOUT.toNanos();
    return stopping || (thread.isAlive() && (starting || recentStep));
  }

  void requestStop() {
    stopping = true;
  }

  void awaitStop() throws InterruptedException {
    thread.join(starting ? 1 : 2_000);
    thread.interrupt();
    thread.join(2_000);
  }

  private void run() {
    Endpoint.startClient();
    while (!stopping) {
      try (IncidentLog log = new IncidentLog(context.cluster(), settings.name())) {
        serve(log);
      } catch (InterruptedException e) {
        return;
      } catch (RuntimeException e) {
        backOff(e);
      } finally {
        session = null;
        stats.standby();
      }
    }
  }

  private void serve(IncidentLog log) throws InterruptedException {
    while (!stopping) {
      try {
        step(log);
        lastStepNanos = System.nanoTime();
        lastFailureType = "";
        failures = 0;
      } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
        backOff(e);
        // Only a poll rejoins the group, and shows whether the partition was revoked.
        log.poll(false, Duration.ZERO);
        session = log.checkRevoked() ? null : session;
      }
    }
    if (session != null) {
      session.finish();
    }
  }

  private void step(IncidentLog log) throws InterruptedException {
    if (session != null) {
      session = session.step() ? session : null;
    } else if (log.owned()) {
      starting = true;
      try {
        log.checkRevoked();
        session = new DeliverySession(log, receiver, filter, stats, context);
      } finally {
        lastStepNanos = System.nanoTime();
        starting = false;
      }
    } else {
      standBy(log);
    }
  }

  private void standBy(IncidentLog log) {
    stats.standby();
    for (int tick = 0; tick < 10 && !log.owned() && !stopping; tick++) {
      log.poll(false, Duration.ofMillis(100));
    }
    log.committed().ifPresent(at -> stats.reached(at, context.clock().instant()));
  }

  private void backOff(RuntimeException failure) {
    lastStepNanos = System.nanoTime();
    if (stopping) {
      return;
    }
    String failureType = failure.getClass().getName();
    if (!failureType.equals(lastFailureType)) {
      boolean expected =
          failure instanceof KafkaException || failure instanceof LaterFormatException;
      LOG.warnf(
          expected ? null : failure,
          "Delivery to receiver %s is paused and will be retried: %s",
          settings.name(),
          failure.getMessage());
    }
    lastFailureType = failureType;
    LockSupport.parkNanos(Backoff.DEFAULT.after(++failures).toNanos());
  }
}
