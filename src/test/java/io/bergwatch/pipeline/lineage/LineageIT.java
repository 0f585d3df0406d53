package io.bergwatch.pipeline.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.pipeline.notify.Inbox;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lineage in the packaged product, across a restart. */
class LineageIT {
  private static final String TOKEN = "a-token-for-this-test";
  private static final String MARKUP = "<img src=x>";

  @TempDir Path folder;
  @AutoClose private final Inbox pager = new Inbox();

  @Test
  void edgesFromEventsAndFromDbtOutlastARestartAndGiveOnePage() throws Exception {
    Instant loaded = Instant.now().minus(Duration.ofHours(3));
    for (String table : List.of("raw", MARKUP, "report", "unrelated")) {
      loaded = loaded.plusSeconds(60);
      LocalTable.create(folder.resolve("lake/db/" + table), LocalTable.ORDERS, loaded)
          .at(loaded)
          .append(1);
    }
    Files.writeString(folder.resolve("manifest.json"), "{\"nodes\": {}, \"sources\": {}}");
    configure("1d");

    try (Product product = Product.in(folder).serve()) {
      assertThat(postGzipped(product, "wrong")).isEqualTo(401);
      assertThat(postGzipped(product, TOKEN)).isEqualTo(200);
      Files.writeString(
          folder.resolve("manifest.json"),
          """
          {"sources": {"s": {"schema": "db", "name": "%s"}},
           "nodes": {"m": {"resource_type": "model", "schema": "db", "name": "report", "depends_on": {"nodes": ["s"]}}}}
          """
              .formatted(MARKUP));
      product.eventually(
          () -> assertThat(product.json("/api/v1/lineage").get("edges").asInt()).isEqualTo(2));

      product.kill();
      configure("1h");
      product.start().awaitReady();

      product.eventually(
          () ->
              assertThat(
                      product.samples(
                          "bergwatch_incident_open",
                          "root_table=\"lake.db.raw\"",
                          "waiting=\"true\""))
                  .hasSize(2));
      product.eventually(() -> assertThat(pager.accepted()).hasSize(2));
      assertThat(
              pager.accepted().stream()
                  .map(alert -> alert.json().at("/payload/summary").asText())
                  .sorted())
          .satisfiesExactly(
              root -> assertThat(root).contains("lake.db.raw", "It feeds 2 tables"),
              other -> assertThat(other).contains("lake.db.unrelated"));
      JsonNode incidents = product.json("/api/v1/incidents").get("incidents");
      assertThat(incidents.at("/0/table").asText()).isEqualTo("lake.db.raw");
      assertThat(product.json("/api/v1/incidents?causedBy=lake.db.raw").get("incidents"))
          .hasSize(2);
      for (String page : List.of("/incidents", "/tables/lake.db.raw", "/tables/lake.db.report")) {
        assertThat(product.get(page).body()).contains("&lt;img src=x&gt;").doesNotContain(MARKUP);
      }
      assertThat(product.run("doctor", "--url", product.address()).out()).contains("2 edges");
    }
  }

  private void configure(String maxAge) throws IOException {
    Files.writeString(
        folder.resolve("bergwatch.yaml"),
        """
        poll-interval: 200ms
        api: {token: %s}
        catalogs: {lake: {type: directory, warehouse: lake}}
        lineage: {dbt-manifest: manifest.json}
        receivers: {pager: {type: pagerduty, routing-key: key, url: "%s", group-wait: 1s, group-by: table}}
        rules: [{match: "**", notify: pager, freshness: {max-age: %s}}]
        """
            .formatted(TOKEN, pager.url(), maxAge));
  }

  /** In chunks, as OpenLineage's Java client sends it. */
  private int postGzipped(Product product, String token) throws Exception {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(body)) {
      gzip.write(
          """
          {"eventType": "COMPLETE", "eventTime": "%s", "run": {"runId": "1"}, "job": {"namespace": "etl", "name": "clean"},
           "inputs": [{"namespace": "file", "name": "%s"}], "outputs": [{"namespace": "file", "name": "%s"}]}
          """
              .formatted(
                  Instant.now(), folder.resolve("lake/db/raw"), folder.resolve("lake/db/" + MARKUP))
              .getBytes(UTF_8));
    }
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(product.address() + "/api/v1/lineage"))
            .version(HttpClient.Version.HTTP_1_1)
            .headers(
                "Authorization",
                "Bearer " + token,
                "Content-Type",
                "application/json",
                "Content-Encoding",
                "gzip")
            .POST(
                HttpRequest.BodyPublishers.ofInputStream(
                    () -> new ByteArrayInputStream(body.toByteArray())))
            .build();
    return HttpClient.newHttpClient()
        .send(request, HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }
}
