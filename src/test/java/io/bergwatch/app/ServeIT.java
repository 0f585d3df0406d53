package io.bergwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.TestBroker;
import io.bergwatch.kafka.Topic;
import io.bergwatch.model.table.Change;
import io.bergwatch.pipeline.notify.Inbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeIT {
  private static final Path UNIFORM = Path.of("src/test/resources/tables/uniform").toAbsolutePath();

  @TempDir Path folder;

  @Test
  void aStalledConversionShowsInTheMetricsAndReachesTheWebhook() {
    try (Inbox inbox = new Inbox();
        Product product = Product.in(folder)) {
      product.serve(UNIFORM.toString(), "--max-uniform-lag", "1s", "--webhook", inbox.url());

      product.eventually(
          () -> {
            assertThat(product.samples("bergwatch_uniform_lag_versions", "\"behind-3\""))
                .containsExactly(3.0);
            assertThat(product.samples("bergwatch_table_up", "\"behind-optimize\""))
                .containsExactly(1.0);
            assertThat(inbox.accepted())
                .extracting(request -> request.json().get("data"))
                .extracting(data -> data.get("kind").asText() + " " + data.get("table").asText())
                .contains("uniform_lag uniform.behind-3");
          });
      assertThat(product.json("/api/v1/incidents").toString()).doesNotContain("behind-optimize");

      product.stop();
      assertThat(product.output()).doesNotContain("WARN", "ERROR");
    }
  }

  @Test
  void afterKillNineEachCommitAppearsOnceAndIncidentsKeepTheirIds() throws IOException {
    Path lake = folder.resolve("lake");
    LocalTable orders = LocalTable.create(lake.resolve("sales/orders")).append(1);
    Files.writeString(
        Files.createDirectories(lake.resolve("sales/corrupt/metadata")).resolve("v1.metadata.json"),
        "{\"format-");
    try (Product product = Product.in(folder).serve(lake.toString(), "--poll-interval", "300ms")) {
      product.eventually(() -> assertThat(commits(product)).hasSize(1));
      orders.updateSchema(schema -> schema.deleteColumn("customer")).append(2);
      product.eventually(() -> assertThat(incidentIds(product)).hasSize(1));
      List<String> before = incidentIds(product);

      orders.append(3);
      product.kill();
      orders.append(4).compact().append(5);
      product.start().awaitReady();
      try (KafkaProducer<String, byte[]> stranger = product.cluster().producer()) {
        var unused =
            stranger.send(
                new ProducerRecord<>(product.cluster().topic(Topic.EVENTS), new byte[] {1}));
      }

      List<String> made =
          StreamSupport.stream(orders.iceberg().snapshots().spliterator(), false)
              .map(snapshot -> Long.toString(snapshot.snapshotId()))
              .toList();
      product.eventually(
          () -> {
            assertThat(commits(product)).isEqualTo(made);
            assertThat(product.samples("bergwatch_events_total", "malformed")).containsExactly(1.0);
          });
      assertThat(incidentIds(product)).isEqualTo(before);
      assertThat(TestBroker.records(product.cluster(), Topic.INCIDENTS)).hasSize(1);
      assertThat(product.samples("bergwatch_table_up", "\"corrupt\"")).containsExactly(0.0);

      assertRefused(
          product,
          "is in use by another bergwatch",
          "--port",
          "0",
          "--data-dir",
          product.dataDirectory().toString());
      assertRefused(
          product, "Choose another --port", "--port", "" + URI.create(product.address()).getPort());
    }
  }

  private static void assertRefused(Product product, String why, String... options) {
    Product.Result result =
        product.run(
            Stream.concat(Stream.of("serve", UNIFORM.toString()), Stream.of(options))
                .toArray(String[]::new));
    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.err()).hasLineCount(1).contains(why);
  }

  private static List<String> commits(Product product) {
    return TestBroker.records(product.cluster(), Topic.CHANGES).stream()
        .map(record -> StoredFormats.CHANGE.decode(record.value()).change())
        .filter(Change.Commit.class::isInstance)
        .map(change -> ((Change.Commit) change).snapshotId())
        .toList();
  }

  private static List<String> incidentIds(Product product) {
    return product.json("/api/v1/incidents").findValuesAsText("id");
  }
}
