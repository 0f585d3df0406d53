package io.bergwatch.pipeline.notify;

import static java.util.Objects.requireNonNull;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.LaterFormatException;
import io.bergwatch.kafka.MalformedRecordException;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.Topic;
import io.bergwatch.pipeline.notify.TransitionQueue.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Reads the incidents topic for one receiver. Its consumer group stores how far it has come. */
final class IncidentLog implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(IncidentLog.class);
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(5);

  private final Cluster cluster;
  private final TopicPartition partition;
  private final KafkaConsumer<String, byte[]> consumer;
  private boolean revoked;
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
            revoked = true;
          }
        });
  }

  /** Whether this replica is the one to deliver. */
  boolean owned() {
    return consumer.assignment().contains(partition);
  }

  /** Whether another replica may have delivered since the last call. */
  boolean checkRevoked() {
    boolean wasRevoked = revoked;
    revoked = false;
    return wasRevoked;
  }

  Optional<Checkpoint> committed() {
    return Optional.ofNullable(
            consumer.committed(Set.of(partition), REQUEST_TIMEOUT).get(partition))
        .map(Checkpoint::of);
  }

  /** Throws when Kafka is unreachable, or another replica has taken over. */
  void commit(Checkpoint checkpoint) {
    consumer.commitSync(Map.of(partition, checkpoint.toKafka()), REQUEST_TIMEOUT);
  }

  long beginning() {
    return requireNonNull(
        consumer.beginningOffsets(Set.of(partition), REQUEST_TIMEOUT).get(partition));
  }

  /** The result tells when every record that was written before this call has been read. */
  BooleanSupplier barrier() {
    long end = cluster.highWatermarks(partition.topic()).getOrDefault(partition, Long.MAX_VALUE);
    return () -> position() >= end;
  }

  long end() {
    return end(consumer);
  }

  private long end(KafkaConsumer<?, ?> reader) {
    return requireNonNull(reader.endOffsets(Set.of(partition), REQUEST_TIMEOUT).get(partition));
  }

  long position() {
    return consumer.position(partition, REQUEST_TIMEOUT);
  }

  void seek(long offset) {
    consumer.seek(partition, offset);
  }

  /** Keeps this replica in the group, and reads records if there is room for more. */
  List<Entry> poll(boolean hasRoom, Duration wait) {
    if (hasRoom && blocked == null) {
      consumer.resume(consumer.assignment());
    } else {
      consumer.pause(consumer.assignment());
    }
    return read(wait);
  }

  /** Throws if reading has stopped at a record of a later release. */
  void checkNotBlocked() {
    if (blocked != null) {
      throw blocked;
    }
  }

  /** Reads all that the topic retains, with a consumer outside the group. */
  void replay(Consumer<Entry> reader) {
    try (KafkaConsumer<String, byte[]> history = cluster.consumer(Map.of())) {
      history.assign(Set.of(partition));
      long end = end(history);
      while (history.position(partition, REQUEST_TIMEOUT) < end) {
        for (ConsumerRecord<String, byte[]> record : history.poll(Duration.ofMillis(200))) {
          decodeIfKnown(record).ifPresent(reader);
        }
        // A long replay must not cost this replica its place in the group.
        poll(false, Duration.ZERO);
      }
    }
  }

  /** Delivery reports a record that cannot be decoded, when it gets there. */
  private static Optional<Entry> decodeIfKnown(ConsumerRecord<String, byte[]> record) {
    try {
      return Optional.of(decode(record));
    } catch (LaterFormatException | MalformedRecordException e) {
      return Optional.empty();
    }
  }

  private static Entry decode(ConsumerRecord<String, byte[]> record) {
    return new Entry(record.offset(), StoredFormats.TRANSITION.decode(record.value()));
  }

  private List<Entry> read(Duration wait) {
    List<Entry> entries = new ArrayList<>();
    for (ConsumerRecord<String, byte[]> record : consumer.poll(wait)) {
      try {
        entries.add(decode(record));
      } catch (LaterFormatException e) {
        consumer.seek(partition, record.offset());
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

  /** Leaves the group, so that another replica takes over now and not when the session expires. */
  @Override
  public void close() {
    consumer.close(
        CloseOptions.timeout(Duration.ofSeconds(1))
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
  }
}
