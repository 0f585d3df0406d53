package io.bergwatch.kafka;

import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jboss.logging.Logger;

/** Reads the committed records of every partition of a topic, in order, on its own thread. */
public abstract class TopicFollower extends ConsumerLoop {
  /** The {@code tail} that starts at the beginning of the topic. */
  public static final long EVERYTHING = Long.MAX_VALUE;

  private static final Logger LOG = Logger.getLogger(TopicFollower.class);

  /** A record ends the wait at once, so a long wait only reduces the load on an idle broker. */
  private static final int FETCH_MAX_WAIT_MILLIS = 2_000;

  private final String topic;
  private final long tail;
  private final Map<TopicPartition, Long> positions = new ConcurrentHashMap<>();
  private final Map<TopicPartition, Long> unreachedEnds = new HashMap<>();
  private final CompletableFuture<Void> caughtUp = new CompletableFuture<>();

  /** Starts {@code tail} offsets before the end of each partition. */
  protected TopicFollower(Cluster cluster, Topic topic, long tail) {
    super(Text.code(topic) + "-follower", cluster);
    this.topic = cluster.topic(topic);
    this.tail = tail;
  }

  public static TopicFollower of(
      Cluster cluster, Topic topic, long tail, Consumer<ConsumerRecord<String, byte[]>> handler) {
    return new TopicFollower(cluster, topic, tail) {
      @Override
      protected void handle(ConsumerRecord<String, byte[]> record) {
        handler.accept(record);
      }
    };
  }

  /** If this throws {@link MalformedRecordException}, the record is skipped. */
  protected abstract void handle(ConsumerRecord<String, byte[]> record);

  /** Whether every record that the topic held at the start has been handled. */
  public boolean caughtUp() {
    return caughtUp.isDone();
  }

  /** Code that supplies the records itself, without Kafka, completes this future. */
  public CompletableFuture<Void> whenCaughtUp() {
    return caughtUp;
  }

  /**
   * Asks Kafka what has been written so far. The result tells when all of that has been handled.
   */
  public BooleanSupplier barrier() {
    Map<TopicPartition, Long> ends = cluster.highWatermarks(topic);
    return () ->
        ends.entrySet().stream()
            .allMatch(end -> positions.getOrDefault(end.getKey(), 0L) >= end.getValue());
  }

  @Override
  Map<String, Object> consumerSettings() {
    return Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, FETCH_MAX_WAIT_MILLIS);
  }

  @Override
  void initialize(KafkaConsumer<String, byte[]> consumer) {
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
    for (int attempt = 0; attempt < 100; attempt++) {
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

  @Override
  void poll(KafkaConsumer<String, byte[]> consumer) {
    boolean catchingUp = !caughtUp.isDone();
    ConsumerRecords<String, byte[]> records =
        consumer.poll(Duration.ofMillis(catchingUp ? 50 : 5_000));
    for (ConsumerRecord<String, byte[]> record : records) {
      // If the handler throws, the next consumer starts at this record.
      positions.put(new TopicPartition(topic, record.partition()), record.offset());
      try {
        handle(record);
      } catch (MalformedRecordException e) {
        LOG.warnf(
            "Skipped malformed record at offset %d of %s-%d: %s",
            record.offset(), topic, record.partition(), e.getMessage());
      }
    }
    consumer
        .assignment()
        .forEach(partition -> positions.put(partition, consumer.position(partition)));
    if (catchingUp) {
      unreachedEnds.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
      if (unreachedEnds.isEmpty()) {
        caughtUp.complete(null);
      }
    }
  }
}
