package io.bergwatch.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bergwatch.Golden;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

class TopicSetupTest {
  private final Cluster cluster = TestBroker.cluster();

  @Test
  void createsWhatIsMissingAndAcceptsItAfterwards() {
    assertThat(cluster.inspectTopics()).hasSize(Topic.values().length);
    assertThat(cluster.prepareTopics()).isEqualTo(2);
    await().ignoreExceptions().until(() -> cluster.inspectTopics().isEmpty());
  }

  @Test
  void tellsItsTopicsFromAnyOthers() {
    Cluster restarted = new Cluster(cluster.settings());
    Cluster other = TestBroker.cluster();
    cluster.prepareTopics();
    other.prepareTopics();
    await().ignoreExceptions().until(() -> restarted.prepareTopics() > 0);

    assertThat(cluster.installationId())
        .isEqualTo(restarted.installationId())
        .isNotEqualTo(other.installationId());
  }

  @Test
  void followsThePartitionCountOfAnExistingInstallation() throws Exception {
    create(
        new NewTopic(cluster.topic(Topic.EVENTS), 3, (short) 1).configs(Topic.EVENTS.settings()));
    assertThat(cluster.prepareTopics()).isEqualTo(3);
  }

  @Test
  void refusesAStatusTopicThatWouldForgetTables() throws Exception {
    create(new NewTopic(cluster.topic(Topic.STATUS), 2, (short) 1));
    assertThatThrownBy(cluster::prepareTopics)
        .hasMessageEndingWith(
            "status has cleanup.policy=delete, which would lose records. Set it to compact.");
  }

  @Test
  void refusesAChangedPartitionCount() throws Exception {
    cluster.prepareTopics();
    try (Admin admin = cluster.admin()) {
      admin
          .createPartitions(Map.of(cluster.topic(Topic.EVENTS), NewPartitions.increaseTo(4)))
          .all()
          .get();
    }
    await()
        .untilAsserted(
            () ->
                assertThatThrownBy(cluster::prepareTopics)
                    .hasMessageContaining("count cannot change"));
  }

  @Test
  void theTopicsArePinned() {
    Cluster released = TestBroker.cluster("", "bergwatch");
    Golden.assertMatches(
        "topics.txt",
        Stream.of(Topic.values())
            .map(topic -> released.topic(topic) + " " + new TreeMap<>(topic.settings()))
            .collect(Collectors.joining("\n")));
  }

  private void create(NewTopic topic) throws Exception {
    try (Admin admin = cluster.admin()) {
      admin.createTopics(List.of(topic)).all().get();
      await().until(() -> admin.listTopics().names().get().contains(topic.name()));
    }
  }
}
