package io.bergwatch.kafka;

import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jboss.logging.Logger;

/** Hands on the committed records of every partition of a topic, in order, on its own thread. */
public final class TopicFollower implements AutoCloseable {
  /** As a tail: all that the topic holds. */
  public static final long EVERYTHING = Long.MAX_VALUE;

  private static final Logger LOG = Logger.getLogger(TopicFollower.class);

  /** A record ends the wait at once, so a long one only spares an idle broker work. */
  private static final int QUIET_FETCH_MILLIS = 2_000;

  private final String topic;
  private final long tail;
  private final Consumer<ConsumerRecord<String, byte[]>> handler;
  private final ConsumerLoop loop;
  private final Map<TopicPartition, Long> positions = new HashMap<>();
  private final Map<TopicPartition, Long> unreachedEnds = new HashMap<>();
  private final CompletableFuture<Void> caughtUp = new CompletableFuture<>();

  /**
   * Prepares to follow. Nothing connects before {@link #start}.
   *
   * @param tail how many offsets before the end of each partition to begin
   * @param handler may throw {@link MalformedRecordException}, and that record is passed over
   */
  public TopicFollower(
      Cluster cluster, Topic topic, long tail, Consumer<ConsumerRecord<String, byte[]>> handler) {
    this.topic = cluster.topic(topic);
    this.tail = tail;
    this.handler = handler;
    this.loop =
        new ConsumerLoop(
            Text.code(topic) + "-follower",
            () ->
                cluster.consumer(
                    Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, QUIET_FETCH_MILLIS)),
            this::assign,
            this::read);
  }

  public void start() {
    loop.start();
  }

  /** Completes once all that the topic held at the start has been handed on. */
  public CompletableFuture<Void> caughtUp() {
    return caughtUp;
  }

  public boolean live() {
    return loop.live();
  }

  private void assign(KafkaConsumer<String, byte[]> consumer) {
    List<TopicPartition> partitions = awaitPartitions(consumer);
    consumer.assign(partitions);
    unreachedEnds.putAll(consumer.endOffsets(partitions));
    unreachedEnds.forEach(
        (partition, end) -> {
          long from = positions.getOrDefault(partition, end - tail);
          if (from > 0) {
            consumer.seek(partition, from);
          }
        });
  }

  /** A broker learns of a new topic a moment after it is created. */
  private List<TopicPartition> awaitPartitions(KafkaConsumer<String, byte[]> consumer) {
    for (int tries = 0; tries < 100; tries++) {
      List<PartitionInfo> partitions = consumer.partitionsFor(topic);
      if (!partitions.isEmpty()) {
        return partitions.stream()
            .map(each -> new TopicPartition(topic, each.partition()))
            .toList();
      }
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    throw new UnknownTopicOrPartitionException("There is no topic " + topic);
  }

  private void read(KafkaConsumer<String, byte[]> consumer) {
    boolean catchingUp = !caughtUp.isDone();
    ConsumerRecords<String, byte[]> records =
        consumer.poll(Duration.ofMillis(catchingUp ? 50 : 5_000));
    for (ConsumerRecord<String, byte[]> record : records) {
      // If the handler throws, the next consumer starts at this record.
      positions.put(new TopicPartition(topic, record.partition()), record.offset());
      try {
        handler.accept(record);
      } catch (MalformedRecordException e) {
        LOG.warnf(
            "Skipped malformed record at offset %d of %s-%d: %s",
            record.offset(), topic, record.partition(), e.getMessage());
      }
    }
    records.nextOffsets().forEach((partition, next) -> positions.put(partition, next.offset()));
    if (catchingUp) {
      unreachedEnds.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
      if (unreachedEnds.isEmpty()) {
        caughtUp.complete(null);
      }
    }
  }

  @Override
  public void close() {
    loop.close();
  }
}
