package io.bergwatch.pipeline.evidence;

import io.bergwatch.config.Configuration;
import io.bergwatch.kafka.BackgroundService;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.model.evidence.StateBatch;
import io.bergwatch.model.evidence.StateChange;
import io.bergwatch.query.ReadModel;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * On one replica, sends the changes of the tables' states to Kafka, where they wait for the
 * evidence writer.
 */
public final class StatePublisher implements BackgroundService {
  private static final Logger LOG = Logger.getLogger(StatePublisher.class);
  private static final Duration INTERVAL = Duration.ofSeconds(5);
  private static final int MAX_CHANGES_PER_RECORD = 2_000;

  private final Cluster cluster;
  private final ReadModel model;
  private final Supplier<Configuration> configuration;
  private final BooleanSupplier responsible;
  private final Clock clock;
  private final StateRecorder recorder;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          BasicThreadFactory.builder().namingPattern("states").daemon(true).build());
  private volatile @Nullable KafkaProducer<String, byte[]> producer;
  private Instant lastTick;
  private Instant resumeAt = Instant.MIN;
  private boolean failing;

  /**
   * {@code responsible} tells whether evidence is kept, and this replica is the one to write it.
   */
  public StatePublisher(
      Cluster cluster,
      ReadModel model,
      Supplier<Configuration> configuration,
      BooleanSupplier responsible,
      Clock clock) {
    this.cluster = cluster;
    this.model = model;
    this.configuration = configuration;
    this.responsible = responsible;
    this.clock = clock;
    this.recorder = new StateRecorder(model);
    this.lastTick = clock.instant();
  }

  @Override
  public void start() {
    lastTick = clock.instant();
    var unused =
        thread.scheduleWithFixedDelay(this::tick, 0, INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void tick() {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    if (now.isAfter(lastTick.plus(INTERVAL.multipliedBy(3)))) {
      // After a suspension the read model is old, and another replica may have taken over.
      resumeAt = now.plus(INTERVAL.multipliedBy(2));
    }
    lastTick = now;
    try {
      if (responsible.getAsBoolean() && model.caughtUp() && now.isAfter(resumeAt)) {
        send(recorder.scan(configuration.get(), now));
        failing = false;
      } else {
        recorder.reset();
      }
    } catch (RuntimeException e) {
      recorder.reset();
      if (!failing) {
        LOG.warnf(
            "The states of tables are not being recorded, so reports will show this time as unobserved: %s",
            e.getMessage());
      }
      failing = true;
    }
  }

  private void send(StateBatch batch) {
    KafkaProducer<String, byte[]> kafka = producer;
    if (kafka == null) {
      cluster.prepareStatesTopic();
      kafka = cluster.producer();
      producer = kafka;
    }
    List<StateChange> changes = batch.changes();
    for (int from = 0; from == 0 || from < changes.size(); from += MAX_CHANGES_PER_RECORD) {
      StateBatch part =
          new StateBatch(
              batch.at(),
              batch.previous(),
              changes.subList(from, Math.min(changes.size(), from + MAX_CHANGES_PER_RECORD)));
      try {
        kafka
            .send(
                new ProducerRecord<>(
                    cluster.statesTopic(), 0, ".states", StoredFormats.STATE_BATCH.encode(part)))
            .get();
      } catch (ExecutionException e) {
        throw new KafkaException(e.getCause());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return;
      }
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    Stream.ofNullable(producer).forEach(kafka -> kafka.close(Duration.ZERO));
  }
}
