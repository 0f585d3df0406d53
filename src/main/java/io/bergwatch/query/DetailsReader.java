package io.bergwatch.query;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.Topic;
import io.bergwatch.kafka.TopicFollower;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.Lazy;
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

/**
 * The details of any table. They would not all fit in memory, so this keeps only the offset of each
 * table's latest record, and fetches the record on demand.
 */
public final class DetailsReader extends TopicFollower implements StoredDetails {
  private record Position(int partition, long offset) {}

  private static final Duration FETCH_TIMEOUT = Duration.ofSeconds(3);
  private static final Map<String, Object> ONE_RECORD =
      Map.of(
          ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
          1,
          ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
          1,
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
          0);

  private final Map<String, Position> positions = new ConcurrentHashMap<>();
  private final Lazy<KafkaConsumer<String, byte[]>> fetcher;

  public DetailsReader(Cluster cluster) {
    super(cluster, Topic.DETAILS, EVERYTHING);
    fetcher = new Lazy<>(() -> cluster.consumer(ONE_RECORD));
  }

  @Override
  public Optional<TableDetails> of(TableName table) {
    Position position = caughtUp() ? positions.get(table.toString()) : null;
    // Waiting for the fetcher counts too, or callers would pile up while Kafka is unreachable.
    long deadline = System.nanoTime() + FETCH_TIMEOUT.toNanos();
    return position == null
        ? Optional.empty()
        : fetch(position, deadline).map(StoredFormats.DETAILS::decode);
  }

  @Override
  protected void handle(ConsumerRecord<String, byte[]> record) {
    if (record.key() != null) {
      Position position = new Position(record.partition(), record.offset());
      positions.compute(record.key(), (key, earlier) -> record.value() == null ? null : position);
    }
  }

  private synchronized Optional<byte[]> fetch(Position position, long deadline) {
    KafkaConsumer<String, byte[]> consumer = fetcher.get();
    TopicPartition partition =
        new TopicPartition(cluster.topic(Topic.DETAILS), position.partition());
    consumer.assign(List.of(partition));
    consumer.seek(partition, position.offset());
    Duration remaining = Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    return consumer.poll(remaining).records(partition).stream()
        .filter(record -> record.offset() == position.offset())
        .map(ConsumerRecord::value)
        .findFirst();
  }

  @Override
  public synchronized void close() {
    super.close();
    fetcher.ifCreated(consumer -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
  }
}
