package io.bergwatch.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.TestBroker;
import io.bergwatch.kafka.Topic;
import io.bergwatch.pipeline.notify.Inbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** A replica of the last release and one of this build share one Kafka, in every order. */
@EnabledIfEnvironmentVariable(named = "BERGWATCH_RELEASED", matches = ".+")
class RollingUpgradeInterop {
  private static final int TABLES = 12;

  @TempDir Path folder;
  @AutoClose private final Inbox hook = new Inbox();
  private final Cluster cluster = TestBroker.cluster();
  private final List<LocalTable> tables = new ArrayList<>();
  private int rounds;

  @Test
  void noStepOfAnIncidentIsLost() throws IOException {
    Instant yesterday = Instant.now().minus(Duration.ofDays(1));
    LocalTable.create(folder.resolve("lake/stale"), LocalTable.ORDERS, yesterday)
        .at(yesterday)
        .append(1);
    LocalTable.create(folder.resolve("lake/shrunk")).append(1_000).overwrite(1);
    IntStream.range(0, TABLES)
        .forEach(
            number -> tables.add(LocalTable.create(folder.resolve("lake/t" + number)).append(1)));
    try (Product released =
            Product.in(folder.resolve("released"))
                .from(Path.of(System.getenv("BERGWATCH_RELEASED")));
        Product next = Product.in(folder.resolve("next"))) {
      launch(released, "released");
      awaitSharing(released);
      breakSchemas(released);

      launch(next, "next");
      awaitSharing(released, next);
      finishRound(next);
      breakSchemas(released);

      // A rollback: the release takes over what this build has stored.
      next.stop();
      awaitSharing(released);
      finishRound(released);
      breakSchemas(released);

      next.start();
      awaitSharing(released, next);
      finishRound(released);
      breakSchemas(next);

      // No waiting: the incidents end while the release hands over.
      acknowledgeAll(next);
      released.stop();
      repairSchemas(next);

      next.eventually(this::assertEveryStepArrived);
      assertThat(released.output() + next.output())
          .doesNotContain("ERROR", "Passed over", "Skipped");
      assertThat(
              TestBroker.records(cluster, Topic.CHANGES).stream()
                  .map(record -> new String(record.value(), UTF_8)))
          .filteredOn(change -> change.contains("field_change"))
          .hasSize(2 * rounds * TABLES)
          .doesNotHaveDuplicates();
    }
  }

  private void launch(Product replica, String name) throws IOException {
    replica.with("KAFKA_SESSION_TIMEOUT_MS", "6000");
    replica.serve(
        "--config",
        ReleasedData.configure(folder, hook).toString(),
        "--kafka",
        TestBroker.bootstrap(),
        "--topic-prefix",
        cluster.settings().prefix(),
        "--member-id",
        name);
  }

  /** Until each replica polls some tables, and together they poll all. */
  private static void awaitSharing(Product... replicas) {
    replicas[0].eventually(
        () -> {
          List<Integer> shares =
              Stream.of(replicas)
                  .map(replica -> replica.samples("bergwatch_table_up").size())
                  .toList();
          assertThat(shares).doesNotContain(0);
          assertThat(shares.stream().mapToInt(share -> share).sum()).isEqualTo(TABLES + 2);
        });
  }

  private void breakSchemas(Product replica) {
    rounds++;
    tables.forEach(
        table -> table.append(1).updateSchema(schema -> schema.renameColumn("customer", "client")));
    replica.eventually(() -> assertThat(driftIncidents(replica)).hasSize(TABLES));
  }

  private void finishRound(Product replica) {
    acknowledgeAll(replica);
    repairSchemas(replica);
  }

  private static void acknowledgeAll(Product replica) {
    replica.eventually(() -> assertThat(driftIncidents(replica)).hasSize(TABLES));
    driftIncidents(replica)
        .forEach(id -> replica.post("/api/v1/incidents/" + id + "/acknowledge", "{}"));
  }

  private void repairSchemas(Product replica) {
    tables.forEach(
        table -> table.updateSchema(schema -> schema.renameColumn("client", "customer")));
    replica.eventually(() -> assertThat(driftIncidents(replica)).isEmpty());
  }

  private static List<String> driftIncidents(Product replica) {
    return replica.json("/api/v1/incidents?kind=schema_drift").findValuesAsText("id");
  }

  private void assertEveryStepArrived() {
    Map<String, String> stepsByIncident = new HashMap<>();
    Set<String> seen = new HashSet<>();
    for (Inbox.Request request : hook.accepted()) {
      JsonNode event = request.json();
      if (seen.add(event.get("id").asText())) {
        String step = event.at("/data/kind").asText() + " " + event.at("/data/state").asText();
        stepsByIncident.merge(
            event.at("/data/id").asText(), step, (before, last) -> before + ", " + last);
      }
    }
    assertThat(stepsByIncident.values().stream().collect(groupingBy(steps -> steps, counting())))
        .isEqualTo(
            Map.of(
                "stale open",
                1L,
                "volume open",
                1L,
                "schema_drift open, schema_drift acknowledged, schema_drift resolved",
                (long) rounds * TABLES));
    assertThat(TestBroker.records(cluster, Topic.INCIDENTS)).hasSameSizeAs(seen);
  }
}
