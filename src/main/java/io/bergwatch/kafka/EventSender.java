package io.bergwatch.kafka;

import io.bergwatch.model.event.Event;
import io.bergwatch.support.Lazy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/** Writes events to the events topic. It connects on first use, and is safe for concurrent use. */
public final class EventSender implements BackgroundService {
  private final Cluster cluster;
  private final Lazy<KafkaProducer<String, byte[]>> producer;

  public EventSender(Cluster cluster) {
    this.cluster = cluster;
    this.producer = new Lazy<>(cluster::producer);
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
    Callback callback =
        (metadata, failure) -> {
          if (failure == null) {
            stored.complete(null);
          } else {
            stored.completeExceptionally(failure);
          }
        };
    try {
      var unused = producer.get().send(record, callback);
    } catch (KafkaException | IllegalStateException e) {
      stored.completeExceptionally(e);
    }
    return stored;
  }

  @Override
  public void close() {
    producer.ifCreated(created -> created.close(Duration.ofSeconds(2)));
  }
}
