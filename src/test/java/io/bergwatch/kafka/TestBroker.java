package io.bergwatch.kafka;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.testcontainers.kafka.KafkaContainer;

/** One real broker for all the tests of a JVM: embedded, or with -Dkafka=container in Docker. */
public final class TestBroker {
  private static final AtomicInteger INSTALLATIONS = new AtomicInteger();
  private static String bootstrap;

  private TestBroker() {}

  /** An installation of its own, whose topics do not exist yet. */
  public static Cluster cluster() {
    return cluster(bootstrap(), "test" + INSTALLATIONS.incrementAndGet());
  }

  public static Cluster cluster(String bootstrap, String prefix) {
    return new Cluster(
        new KafkaSettings(Map.of("bootstrap.servers", bootstrap), prefix, "tester", 2));
  }

  public static boolean inContainer() {
    return "container".equals(System.getProperty("kafka"));
  }

  public static synchronized String bootstrap() {
    if (bootstrap == null) {
      bootstrap = inContainer() ? startContainer() : startEmbedded();
    }
    return bootstrap;
  }

  /** The committed values that a topic holds now, oldest first within each partition. */
  public static List<ConsumerRecord<String, byte[]>> records(Cluster cluster, Topic topic) {
    return records(cluster, topic, Instant.EPOCH);
  }

  public static List<ConsumerRecord<String, byte[]>> records(
      Cluster cluster, Topic topic, Instant since) {
    try (KafkaConsumer<String, byte[]> consumer = cluster.consumer(Map.of())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(cluster.topic(topic)).stream()
              .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
              .toList();
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      consumer
          .offsetsForTimes(
              partitions.stream().collect(toMap(each -> each, each -> since.toEpochMilli())))
          .forEach(
              (each, first) ->
                  consumer.seek(each, first == null ? ends.get(each) : first.offset()));
      List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
      return records;
    }
  }

  private static String startContainer() {
    KafkaContainer container = new KafkaContainer("apache/kafka:4.1.2");
    container.start();
    return container.getBootstrapServers();
  }

  private static String startEmbedded() {
    try {
      Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "broker");
      return EmbeddedBroker.start(folder.toAbsolutePath(), EmbeddedBroker.freePort(), Map.of())
          .bootstrap();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
