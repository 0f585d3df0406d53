package io.bergwatch.web.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.Topic;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsIT {
  @TempDir Path folder;

  @Test
  void aScrapeIsGzippedOnRequestAndHasTheTablesAndTheProcess() throws IOException {
    LocalTable.create(folder.resolve("lake/sales/orders")).append(7);
    try (Product product = Product.in(folder).serve("lake")) {
      product.eventually(
          () ->
              assertThat(product.samples("bergwatch_table_records", "table=\"orders\""))
                  .containsExactly(7.0));

      URLConnection scrape = URI.create(product.address() + "/metrics").toURL().openConnection();
      scrape.setRequestProperty("Accept-Encoding", "gzip");
      try (InputStream body = new GZIPInputStream(scrape.getInputStream())) {
        assertThat(new String(body.readAllBytes(), UTF_8))
            .contains(
                "\nbergwatch_table_up{", "\nbergwatch_polls_total{", "\njvm_memory_used_bytes{");
      }
      assertThat(scrape.getContentEncoding()).isEqualTo("gzip");
      assertThat(scrape.getContentType()).startsWith("text/plain").contains("version=0.0.4");
    }
  }

  @Test
  void aRestartOfTheTopologyIsLoggedAndCounted() throws IOException {
    LocalTable.create(folder.resolve("lake/sales/orders")).append(7);
    try (Product product = Product.in(folder).serve("lake")) {
      product.eventually(
          () ->
              assertThat(product.samples("kafka_stream_alive_stream_threads"))
                  .containsExactly(1.0));
      assertThat(product.samples("bergwatch_topology_restarts_total")).containsExactly(0.0);

      Cluster cluster = product.cluster();
      try (var producer = cluster.producer()) {
        byte[] later = "{\"v\":99,\"type\":\"read\"}".getBytes(UTF_8);
        var unused =
            producer.send(new ProducerRecord<>(cluster.topic(Topic.EVENTS), "lake.a.b", later));
      }

      product.eventually(
          () -> {
            assertThat(product.samples("bergwatch_topology_restarts_total").get(0)).isPositive();
            assertThat(product.output()).contains("The topology failed", "format version 99");
          });
    }
  }
}
