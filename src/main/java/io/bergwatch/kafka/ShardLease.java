package io.bergwatch.kafka;

import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Which shards this replica polls and exports. Kafka assigns them, as the partitions of the status
 * topic, to a consumer group that never reads. Two replicas may both believe for a moment that they
 * hold a shard; revisions make that harmless.
 */
public final class ShardLease extends ConsumerLoop {
  private volatile Set<Integer> shards = Set.of();

  public ShardLease(Cluster cluster) {
    super("lease", cluster);
  }

  public Set<Integer> shards() {
    return shards;
  }

  /** Whether the table or catalog with that record key is this replica's. */
  public boolean owns(String key) {
    Set<Integer> held = shards;
    return held.size() == cluster.shards() || held.contains(cluster.shardOf(key));
  }

  /** Records what the group has assigned. */
  public void hold(Set<Integer> assigned) {
    shards = Set.copyOf(assigned);
  }

  @Override
  Map<String, Object> consumerSettings() {
    Map<String, Object> settings = new HashMap<>(cluster.membership(cluster.group("lease")));
    // During a rebalance, a replica keeps the shards that do not move, and their metrics.
    settings.put(
        ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
        CooperativeStickyAssignor.class.getName());
    return settings;
  }

  @Override
  void initialize(KafkaConsumer<String, byte[]> consumer) {
    consumer.subscribe(
        List.of(cluster.topic(Topic.STATUS)),
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> added) {
            consumer.pause(added);
            hold(numbers(consumer.assignment()));
          }

          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> removed) {
            Set<Integer> kept = new HashSet<>(shards);
            kept.removeAll(numbers(removed));
            hold(kept);
          }
        });
  }

  @Override
  void poll(KafkaConsumer<String, byte[]> consumer) {
    consumer.poll(Duration.ofSeconds(1));
  }

  private static Set<Integer> numbers(Collection<TopicPartition> partitions) {
    return partitions.stream().map(TopicPartition::partition).collect(toSet());
  }
}
