package io.bergwatch.kafka;

import java.util.Map;

/**
 * How to reach a cluster, and what to call things on it.
 *
 * @param client Kafka's own client settings, {@code bootstrap.servers} among them
 * @param prefix of every topic and consumer group, so that installations can share a cluster
 * @param memberId identifies this replica across restarts, so that a restart causes no rebalance
 * @param partitions for topics that have to be created; the maximum number of replicas that can
 *     share the work
 */
public record KafkaSettings(
    Map<String, String> client, String prefix, String memberId, int partitions) {

  public String bootstrap() {
    return client.getOrDefault("bootstrap.servers", "");
  }

  /** Leaves out the client settings, which hold secrets. */
  @Override
  public String toString() {
    return prefix + " on " + bootstrap();
  }
}
