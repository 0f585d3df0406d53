package io.bergwatch.pipeline.evidence;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import io.bergwatch.evidence.store.EvidenceException;
import io.bergwatch.evidence.store.EvidenceTable;
import io.bergwatch.evidence.store.EvidenceTables;
import io.bergwatch.evidence.store.Gaps;
import io.bergwatch.evidence.store.Layouts;
import io.bergwatch.evidence.store.Position;
import io.bergwatch.kafka.MalformedRecordException;
import io.bergwatch.model.evidence.Gap;
import io.bergwatch.support.text.Digest;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.Range;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Brings one evidence table up to the end of its topic. All that it knows of earlier flushes is in
 * the table.
 */
final class Flush<T> {
  private static final Logger LOG = Logger.getLogger(Flush.class);
  private static final Duration KAFKA_TIMEOUT = Duration.ofSeconds(20);

  /** Bounds the memory of one commit. */
  private static final long MAX_BATCH_BYTES = 16 << 20;

  private final Feed<T> feed;
  private final Consumer<String, byte[]> kafka;
  private final String installation;
  private Map<TopicPartition, Long> beginnings = Map.of();
  private Map<TopicPartition, Long> ends = Map.of();

  Flush(Feed<T> feed, Consumer<String, byte[]> kafka, String installation) {
    this.feed = feed;
    this.kafka = kafka;
    this.installation = installation;
  }

  private void measure() {
    List<TopicPartition> partitions =
        kafka.partitionsFor(feed.topic(), KAFKA_TIMEOUT).stream()
            .map(each -> new TopicPartition(each.topic(), each.partition()))
            .toList();
    beginnings = kafka.beginningOffsets(partitions, KAFKA_TIMEOUT);
    ends = kafka.endOffsets(partitions, KAFKA_TIMEOUT);
  }

  /** How many offsets lie beyond that position. */
  long backlogAfter(Position position) {
    measure();
    Map<Integer, Long> offsets = position.offsetsOf(installation);
    return ends.entrySet().stream()
        .mapToLong(
            end ->
                Math.max(
                    0,
                    end.getValue()
                        - Math.max(
                            beginnings.getOrDefault(end.getKey(), 0L),
                            offsets.getOrDefault(end.getKey().partition(), 0L))))
        .sum();
  }

  /** Returns the position that it reached. It stops early if another writer is at work. */
  Position run(EvidenceTables tables, @Nullable Duration retention, Instant now) {
    EvidenceTable<T> table = tables.prepare(feed.layout());
    Position position = table.position();
    // Asked after the position was read, or another writer's progress would look like lost records.
    measure();
    while (!isAtEnd(position)) {
      Feed.Batch<T> batch = new Feed.Batch<>(position.through());
      Map<Integer, Long> offsets = read(position, batch, now);
      Position next = position.advanced(installation, offsets, batch.through);
      if (!feed.continuous() && isAtEnd(next)) {
        next = position.advanced(installation, offsets, now);
      }
      if (!((batch.gaps.isEmpty() || Gaps.add(batch.gaps, tables.prepare(Layouts.GAPS)))
          && table.append(batch.rows, position, next))) {
        return position;
      }
      position = next;
    }
    table.maintain(retention, now);
    return position;
  }

  private boolean isAtEnd(Position position) {
    Map<Integer, Long> offsets = position.offsetsOf(installation);
    return ends.entrySet().stream()
        .allMatch(end -> end.getValue().equals(offsets.getOrDefault(end.getKey().partition(), 0L)));
  }

  /** Fills the batch, and returns the offsets after it. */
  private Map<Integer, Long> read(Position position, Feed.Batch<T> batch, Instant now) {
    Map<Integer, Long> offsets = new HashMap<>();
    ends.keySet()
        .forEach(
            partition ->
                offsets.put(partition.partition(), startOf(partition, position, batch, now)));
    Set<TopicPartition> unread =
        ends.keySet().stream()
            .filter(
                partition ->
                    !Objects.equals(ends.get(partition), offsets.get(partition.partition())))
            .collect(toCollection(HashSet::new));
    kafka.assign(List.copyOf(unread));
    kafka.resume(unread);
    unread.forEach(
        partition -> kafka.seek(partition, offsets.getOrDefault(partition.partition(), 0L)));
    long bytes = 0;
    long giveUpAt = System.nanoTime() + KAFKA_TIMEOUT.toNanos();
    while (!unread.isEmpty() && bytes < MAX_BATCH_BYTES) {
      for (ConsumerRecord<String, byte[]> record : kafka.poll(Duration.ofMillis(100))) {
        if (record.offset()
            < ends.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L)) {
          bytes += record.serializedValueSize();
          giveUpAt = System.nanoTime() + KAFKA_TIMEOUT.toNanos();
          add(record, batch);
        }
      }
      for (TopicPartition partition : List.copyOf(unread)) {
        long end = ends.getOrDefault(partition, 0L);
        long reached = Math.min(end, kafka.position(partition, KAFKA_TIMEOUT));
        offsets.put(partition.partition(), reached);
        if (reached == end) {
          unread.remove(partition);
          kafka.pause(List.of(partition));
        }
      }
      if (System.nanoTime() - giveUpAt > 0) {
        throw new EvidenceException(
            "Kafka does not give the records of " + feed.topic() + ". Check its brokers.");
      }
    }
    return offsets;
  }

  private void add(ConsumerRecord<String, byte[]> record, Feed.Batch<T> batch) {
    try {
      feed.reader().accept(record.value(), batch);
    } catch (MalformedRecordException e) {
      LOG.warnf(
          "Left the malformed record at offset %d of %s-%d out of the evidence: %s",
          record.offset(), record.topic(), record.partition(), e.getMessage());
    }
  }

  /** Where the table's offset is no longer in Kafka, the nearest one that is, and a gap. */
  private long startOf(
      TopicPartition partition, Position position, Feed.Batch<T> batch, Instant now) {
    long beginning = beginnings.getOrDefault(partition, 0L);
    Long stored = position.offsetsOf(installation).get(partition.partition());
    long start =
        Range.of(beginning, ends.getOrDefault(partition, 0L))
            .fit(requireNonNullElse(stored, beginning));
    if (stored != null && stored != start && !feed.continuous()) {
      String table = feed.layout().name();
      batch.gaps.add(
          new Gap(
              Digest.of(table + installation + partition + stored),
              table,
              requireNonNullElse(position.through(), Instant.EPOCH),
              stored < start ? timeOfFirstRecord(partition).orElse(now) : now,
              stored < start ? Gap.Reason.EXPIRED_IN_KAFKA : Gap.Reason.LOST_IN_KAFKA));
    }
    return start;
  }

  private Optional<Instant> timeOfFirstRecord(TopicPartition partition) {
    return Optional.ofNullable(
            kafka.offsetsForTimes(Map.of(partition, 0L), KAFKA_TIMEOUT).get(partition))
        .map(first -> Instant.ofEpochMilli(first.timestamp()));
  }
}
