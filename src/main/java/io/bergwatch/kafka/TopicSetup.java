package io.bergwatch.kafka;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates the topics, and rejects existing ones whose settings would lose or misplace state. */
record TopicSetup(Cluster cluster) {
  record Result(int shards, Uuid installationId, List<String> missing) {}

  Result run(boolean create) {
    try (Admin admin = cluster.admin()) {
      Map<Topic, TopicDescription> present = describe(admin);
      TopicDescription sharded = present.getOrDefault(Topic.EVENTS, present.get(Topic.STATUS));
      int shards = sharded == null ? cluster.settings().partitions() : sharded.partitions().size();
      Map<Topic, Uuid> ids = new EnumMap<>(Topic.class);
      List<String> missing = new ArrayList<>();
      for (Topic topic : Topic.values()) {
        TopicDescription found = present.get(topic);
        if (found != null) {
          ids.put(topic, found.topicId());
          verifyPartitions(topic, found.partitions().size(), shards);
          verifySettings(admin, topic);
        } else if (create) {
          ids.put(topic, create(admin, topic, topic == Topic.INCIDENTS ? 1 : shards));
        } else {
          missing.add(cluster.topic(topic));
        }
      }
      return new Result(shards, ids.getOrDefault(Topic.EVENTS, Uuid.ZERO_UUID), missing);
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  /** With one partition. */
  void createIfMissing(String name, Map<String, String> settings) {
    try (Admin admin = cluster.admin()) {
      if (!await(admin.listTopics().names()).contains(name)) {
        await(
            admin
                .createTopics(
                    List.of(new NewTopic(name, Optional.of(1), Optional.empty()).configs(settings)))
                .all());
      }
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  private Map<Topic, TopicDescription> describe(Admin admin) {
    var described =
        admin
            .describeTopics(Stream.of(Topic.values()).map(cluster::topic).toList())
            .topicNameValues();
    Map<Topic, TopicDescription> present = new EnumMap<>(Topic.class);
    for (Topic topic : Topic.values()) {
      try {
        present.put(topic, await(requireNonNull(described.get(cluster.topic(topic)))));
      } catch (UnknownTopicOrPartitionException missing) {
        present.remove(topic);
      }
    }
    return present;
  }

  private Uuid create(Admin admin, Topic topic, int partitions) {
    NewTopic wanted =
        new NewTopic(cluster.topic(topic), Optional.of(partitions), Optional.empty())
            .configs(topic.settings());
    try {
      return await(admin.createTopics(List.of(wanted)).topicId(wanted.name()));
    } catch (TopicExistsException e) {
      throw new ClusterException("Another replica is creating " + wanted.name() + ".", true);
    }
  }

  private void verifyPartitions(Topic topic, int partitions, int shards) {
    if (topic == Topic.INCIDENTS && partitions != 1) {
      throw misconfigured(
          topic,
          "has %s partitions, which would reorder incidents. Create it again with 1"
              .formatted(partitions));
    }
    if (topic == Topic.STATUS && partitions != shards) {
      throw misconfigured(
          topic,
          "has %s partitions but %s has %s. State is kept by partition, so the count cannot change: start afresh with another --topic-prefix"
              .formatted(partitions, cluster.topic(Topic.EVENTS), shards));
    }
  }

  private void verifySettings(Admin admin, Topic topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, cluster.topic(topic));
    Config config =
        requireNonNull(await(admin.describeConfigs(List.of(resource)).all()).get(resource));
    String wanted =
        topic.compact() ? TopicConfig.CLEANUP_POLICY_COMPACT : TopicConfig.CLEANUP_POLICY_DELETE;
    ConfigEntry cleanup = config.get(TopicConfig.CLEANUP_POLICY_CONFIG);
    if (cleanup != null && !wanted.equals(cleanup.value())) {
      throw misconfigured(
          topic,
          "has cleanup.policy=%s, which would lose records. Set it to %s"
              .formatted(cleanup.value(), wanted));
    }
    ConfigEntry maxBytes = config.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
    if (topic.large()
        && maxBytes != null
        && Long.parseLong(maxBytes.value()) < Topic.MAX_RECORD_BYTES) {
      throw misconfigured(
          topic,
          "has max.message.bytes=%s, too little for wide schemas. Set it to %s"
              .formatted(maxBytes.value(), Topic.MAX_RECORD_BYTES));
    }
  }

  private ClusterException misconfigured(Topic topic, String problem) {
    return new ClusterException("The topic " + cluster.topic(topic) + " " + problem + ".", false);
  }

  private ClusterException explain(KafkaException failure) {
    Throwable cause = ExceptionUtils.getRootCause(failure);
    String kafka = "Kafka at " + cluster.settings().bootstrap();
    if (failure instanceof AuthenticationException) {
      return new ClusterException(
          "%s did not accept the connection (%s). Check the TLS and SASL settings."
              .formatted(kafka, failure.getMessage()),
          false);
    }
    if (failure instanceof AuthorizationException) {
      return new ClusterException(
          "%s denied access (%s). Grant the ACLs in docs/operations.md on the prefix %s."
              .formatted(kafka, failure.getMessage(), cluster.settings().prefix()),
          false);
    }
    if (failure instanceof RetriableException
        || String.valueOf(cause.getMessage()).contains("No resolvable bootstrap")) {
      return new ClusterException(
          kafka + " is unreachable. Check the address, the network and security.protocol.", true);
    }
    return new ClusterException(kafka + " cannot be used: " + cause.getMessage(), false);
  }

  private static <T> T await(KafkaFuture<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
