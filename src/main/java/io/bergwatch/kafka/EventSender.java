package io.bergwatch.kafka;

import io.bergwatch.model.event.Event;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Writes events to the events topic. It connects on first use, and is safe for concurrent use. */
public final class EventSender implements BackgroundService {

  private final Cluster cluster;
  private @Nullable KafkaProducer<String, byte[]> producer;

  public EventSender(Cluster cluster) {
    this.cluster = cluster;
  }

  /**
   * Sends an event. The result completes when Kafka has it, and fails when Kafka rejects it.
   *
   * @throws IllegalArgumentException when the event is too large for a record
   */
  public CompletableFuture<Void> send(Event event) {
    ProducerRecord<String, byte[]> record =
        new ProducerRecord<>(
            cluster.topic(Topic.EVENTS), event.key(), StoredFormats.EVENT.encode(event));
    CompletableFuture<Void> stored = new CompletableFuture<>();
    try {
      var unused =
          producer()
              .send(
                  record,
                  (metadata, failure) -> {
                    if (failure == null) {
                      stored.complete(null);
                    } else {
                      stored.completeExceptionally(failure);
                    }
                  });
    } catch (KafkaException | IllegalStateException e) {
      stored.completeExceptionally(e);
    }
    return stored;
  }

  private synchronized KafkaProducer<String, byte[]> producer() {
    if (producer == null) {
      producer = cluster.producer();
    }
    return producer;
  }

  @Override
  public synchronized void close() {
    if (producer != null) {
      producer.close(Duration.ofSeconds(2));
    }
  }
}
