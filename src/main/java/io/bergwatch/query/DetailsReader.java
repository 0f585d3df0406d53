package io.bergwatch.query;

import static io.bergwatch.kafka.PatchedState.BOTTOM;
import static io.bergwatch.kafka.PatchedState.MIDDLE;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.PatchedState;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.Topic;
import io.bergwatch.kafka.TopicFollower;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.Lazy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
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
  /** The offsets of a table's layers, as they were when its top layer was written. */
  private record Position(int partition, long top, long middle, long bottom) {}

  private static final long NO_OFFSET = -1;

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

  /** The lower layers whose top layer has yet to come. Only the follower uses it. */
  private final Map<String, Long> lowerLayers = new HashMap<>();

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
    byte[] top =
        position == null
            ? null
            : fetch(position.partition(), position.top(), deadline).orElse(null);
    if (position == null || top == null || !PatchedState.isPatch(top)) {
      return Optional.ofNullable(top).map(StoredFormats.DETAILS::decode);
    }
    List<byte[]> layers = new ArrayList<>(List.of(top));
    for (long offset : List.of(position.middle(), position.bottom())) {
      fetch(position.partition(), offset, deadline).ifPresent(layers::add);
    }
    return layers.size() <= BOTTOM
        ? Optional.empty()
        : Optional.ofNullable(PatchedState.read(layers::get).state()).map(StoredState::details);
  }

  @Override
  protected void handle(ConsumerRecord<String, byte[]> record) {
    String key = record.key();
    if (key == null) {
      return;
    }
    if (!PatchedState.tableOf(key).equals(key)) {
      lowerLayers.compute(key, (same, earlier) -> record.value() == null ? null : record.offset());
      return;
    }
    Position earlier =
        positions.getOrDefault(key, new Position(0, NO_OFFSET, NO_OFFSET, NO_OFFSET));
    Position position =
        new Position(
            record.partition(),
            record.offset(),
            requireNonNullElse(lowerLayers.remove(PatchedState.key(key, MIDDLE)), earlier.middle()),
            requireNonNullElse(
                lowerLayers.remove(PatchedState.key(key, BOTTOM)), earlier.bottom()));
    positions.compute(key.intern(), (same, old) -> record.value() == null ? null : position);
  }

  private synchronized Optional<byte[]> fetch(int partitionNumber, long offset, long deadline) {
    if (offset == NO_OFFSET) {
      return Optional.empty();
    }
    KafkaConsumer<String, byte[]> consumer = fetcher.get();
    TopicPartition partition = new TopicPartition(cluster.topic(Topic.DETAILS), partitionNumber);
    consumer.assign(List.of(partition));
    consumer.seek(partition, offset);
    Duration remaining = Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    return consumer.poll(remaining).records(partition).stream()
        .filter(record -> record.offset() == offset)
        .map(ConsumerRecord::value)
        .findFirst();
  }

  @Override
  public synchronized void close() {
    super.close();
    fetcher.ifCreated(consumer -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
  }
}
