package io.bergwatch.query;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.Topic;
import io.bergwatch.kafka.TopicFollower;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.table.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The details of any table. They would not all fit in memory, so this remembers only where each
 * table's latest record lies on the details topic, and fetches it when asked.
 */
public final class DetailsReader implements AutoCloseable {
  private record Place(int partition, long offset) {}

  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Cluster cluster;
  private final TopicFollower follower;
  private final Map<String, Place> places = new ConcurrentHashMap<>();
  private @Nullable KafkaConsumer<String, byte[]> fetcher;

  /** Nothing connects before {@link #start}. */
  public DetailsReader(Cluster cluster) {
    this.cluster = cluster;
    this.follower = new TopicFollower(cluster, Topic.DETAILS, TopicFollower.EVERYTHING, this::note);
  }

  public void start() {
    follower.start();
  }

  public boolean live() {
    return follower.live();
  }

  /** Empty for an unknown table, shortly after a start, and while Kafka does not answer. */
  public Optional<TableDetails> of(TableName table) {
    Place place = follower.caughtUp().isDone() ? places.get(table.toString()) : null;
    // Waiting for the fetcher counts too, or callers would pile up while Kafka is away.
    long giveUpAt = System.nanoTime() + PATIENCE.toNanos();
    return place == null
        ? Optional.empty()
        : fetch(place, giveUpAt).map(StoredFormats.DETAILS::decode);
  }

  private void note(ConsumerRecord<String, byte[]> record) {
    if (record.key() != null) {
      Place place = new Place(record.partition(), record.offset());
      places.compute(record.key(), (key, earlier) -> record.value() == null ? null : place);
    }
  }

  private synchronized Optional<byte[]> fetch(Place place, long giveUpAt) {
    if (fetcher == null) {
      fetcher =
          cluster.consumer(
              Map.of(
                  ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1,
                  ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 1,
                  ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 0));
    }
    TopicPartition partition = new TopicPartition(cluster.topic(Topic.DETAILS), place.partition());
    fetcher.assign(List.of(partition));
    fetcher.seek(partition, place.offset());
    return fetcher
        .poll(Duration.ofNanos(Math.max(0, giveUpAt - System.nanoTime())))
        .records(partition)
        .stream()
        .filter(record -> record.offset() == place.offset())
        .map(ConsumerRecord::value)
        .findFirst();
  }

  @Override
  public synchronized void close() {
    follower.close();
    if (fetcher != null) {
      fetcher.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
