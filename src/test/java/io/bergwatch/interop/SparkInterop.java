package io.bergwatch.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Product;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkInterop {
  private static final String TOKEN = "a-token-for-this-test";

  @TempDir Path folder;

  @Test
  void pointingSparksListenerAtTheServiceGivesTheEdgesAndTheFailedRun() throws IOException {
    JsonNode expected =
        Json.MAPPER.readTree(Path.of("src/test/resources/lineage/expected.json").toFile());
    Path warehouse = Files.createDirectories(folder.resolve("lake"));
    configure("1d");

    try (Product product = Product.in(folder).serve();
        Spark spark =
            new Spark(
                folder,
                warehouse,
                "spark.extraListeners=io.openlineage.spark.agent.OpenLineageSparkListener",
                "spark.openlineage.transport.type=http",
                "spark.openlineage.transport.url=" + product.address(),
                "spark.openlineage.transport.compression=gzip",
                "spark.openlineage.transport.auth.type=api_key",
                "spark.openlineage.transport.auth.apiKey=" + TOKEN)) {
      for (JsonNode statement : expected.get("statements")) {
        assertThat(spark.attempt(statement.get("sql").asText()))
            .startsWith(statement.get("failed").asBoolean() ? "failed" : "rows");
      }
      product.eventually(
          () ->
              assertThat(edges(product))
                  .containsExactlyInAnyOrderElementsOf(expected.get("edges")));

      configure("1s");
      product.eventually(
          () ->
              assertThat(
                      product
                          .json("/api/v1/incidents?table=lake.mart.z")
                          .at("/incidents/0/summary")
                          .asText())
                  .contains("its own job is at fault", "mart_z` failed at", "is not true"));
      assertThat(product.json("/api/v1/lineage").get("unmatched")).isEmpty();
    }
  }

  private static List<JsonNode> edges(Product product) {
    List<JsonNode> edges = new ArrayList<>();
    for (String table : product.json("/api/v1/tables").get("tables").findValuesAsText("table")) {
      for (JsonNode input : product.json("/api/v1/tables/" + table).get("upstream")) {
        edges.add(
            Json.MAPPER
                .createObjectNode()
                .put("from", input.asText().replace("lake.", ""))
                .put("to", table.replace("lake.", "")));
      }
    }
    return edges;
  }

  private void configure(String maxAge) throws IOException {
    Files.writeString(
        folder.resolve("bergwatch.yaml"),
        """
        poll-interval: 1s
        api: {token: %s}
        catalogs: {lake: {type: directory, warehouse: lake}}
        rules: [{match: lake.mart.z, freshness: {max-age: %s}}]
        """
            .formatted(TOKEN, maxAge));
  }
}
