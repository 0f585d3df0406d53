package io.bergwatch.pipeline.notify;

import static java.util.Objects.requireNonNull;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.LaterFormatException;
import io.bergwatch.kafka.MalformedRecordException;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One receiver's place in the incidents topic, which its consumer group makes durable. */
final class IncidentLog implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(IncidentLog.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** Stored with an offset; receivers' offsets outlive releases, so never change it. */
  private static final String NEWCOMER = "newcomer";

  /**
   * Everything before the offset has been dealt with.
   *
   * @param newcomer unless the receiver has yet to hear of the incidents that were open there
   */
  record Place(long offset, boolean newcomer) {}

  private final Cluster cluster;
  private final TopicPartition partition;
  private final KafkaConsumer<String, byte[]> consumer;
  private boolean changedHands;
  private @Nullable LaterFormatException blocked;

  IncidentLog(Cluster cluster, String receiver) {
    this.cluster = cluster;
    partition = new TopicPartition(cluster.topic(Topic.INCIDENTS), 0);
    consumer = cluster.consumer(cluster.membership(cluster.group("receiver." + receiver)));
    consumer.subscribe(
        List.of(partition.topic()),
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            consumer.pause(partitions);
          }

          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            changedHands = true;
          }
        });
  }

  /** Whether this replica is the one to deliver. */
  boolean held() {
    return consumer.assignment().contains(partition);
  }

  /** Whether another replica may have delivered since this was last asked. */
  boolean changedHands() {
    boolean changed = changedHands;
    changedHands = false;
    return changed;
  }

  Optional<Place> committed() {
    return Optional.ofNullable(consumer.committed(Set.of(partition), PATIENCE).get(partition))
        .map(stored -> new Place(stored.offset(), NEWCOMER.equals(stored.metadata())));
  }

  /** Throws when Kafka is away, or another replica has taken over. */
  void commit(Place place) {
    consumer.commitSync(
        Map.of(partition, new OffsetAndMetadata(place.offset(), place.newcomer() ? NEWCOMER : "")),
        PATIENCE);
  }

  long end() {
    return end(consumer);
  }

  private long end(KafkaConsumer<?, ?> reader) {
    return requireNonNull(reader.endOffsets(Set.of(partition), PATIENCE).get(partition));
  }

  long position() {
    return consumer.position(partition, PATIENCE);
  }

  void seek(long offset) {
    consumer.seek(partition, offset);
  }

  /** Keeps this replica in the group, and reads on if there is room for more. */
  List<TransitionQueue.Entry> poll(boolean room, Duration wait) {
    if (room && blocked == null) {
      consumer.resume(consumer.assignment());
    } else {
      consumer.pause(consumer.assignment());
    }
    return read(consumer, wait);
  }

  /** Throws if reading has stopped at a record of a later release. */
  void checkNotBlocked() {
    if (blocked != null) {
      throw blocked;
    }
  }

  /** Reads all that the topic retains, apart from the group. */
  void replay(Consumer<TransitionQueue.Entry> reader) {
    try (KafkaConsumer<String, byte[]> history = cluster.consumer(Map.of())) {
      history.assign(Set.of(partition));
      long end = end(history);
      while (history.position(partition, PATIENCE) < end) {
        read(history, Duration.ofMillis(200)).forEach(reader);
        checkNotBlocked();
      }
    }
  }

  private List<TransitionQueue.Entry> read(KafkaConsumer<String, byte[]> from, Duration wait) {
    List<TransitionQueue.Entry> entries = new ArrayList<>();
    for (ConsumerRecord<String, byte[]> record : from.poll(wait)) {
      try {
        entries.add(
            new TransitionQueue.Entry(
                record.offset(), StoredFormats.TRANSITION.decode(record.value())));
      } catch (LaterFormatException e) {
        from.seek(partition, record.offset());
        blocked = e;
        break;
      } catch (MalformedRecordException e) {
        LOG.errorf(
            "Skipped malformed record at offset %d of %s: %s",
            record.offset(), record.topic(), e.getMessage());
      }
    }
    return entries;
  }

  /** Leaves the group, so that another replica takes over now and not when the session runs out. */
  @Override
  public void close() {
    consumer.close(
        CloseOptions.timeout(Duration.ofSeconds(1))
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
  }
}
