package io.bergwatch.pipeline.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.offset;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.evidence.store.Layouts;
import io.bergwatch.evidence.store.TestEvidence;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.catalog.TestRestServer;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged product keeps evidence with no configuration for it, and writes nowhere else. */
class EvidenceIT {
  @TempDir Path folder;

  @Test
  void theReportWorksOutOfTheBoxAndTimeThatItWasDownIsNotFresh() throws Exception {
    Instant longAgo = Instant.now().minus(Duration.ofHours(2));
    LocalTable.create(folder.resolve("lake/fresh")).append(1);
    LocalTable.create(folder.resolve("lake/stale"), LocalTable.ORDERS, longAgo)
        .at(longAgo)
        .append(1);
    Files.writeString(
        folder.resolve("bergwatch.yaml"),
        """
        poll-interval: 500ms
        catalogs: {lake: {type: directory, warehouse: lake}}
        evidence: {flush-interval: 1s}
        rules: [{match: "**", team: "=SUM(A1)<b>", freshness: {max-age: 1h}, objective: 99.5%}]
        """);
    List<String> watched = filesIn(folder.resolve("lake"));

    try (Product product = Product.in(folder).serve()) {
      product.eventually(
          () ->
              assertThat(product.samples("bergwatch_table_budget_left_ratio"))
                  .satisfiesExactly(
                      fresh -> assertThat(fresh).isEqualTo(1),
                      stale -> assertThat(stale).isCloseTo(-199, offset(0.01))));
      product.kill();
      product.start().awaitReady();
      product.eventually(
          () ->
              assertThat(
                      product
                          .json("/api/v1/reports/freshness")
                          .at("/total/seconds/unobserved")
                          .asInt())
                  .isPositive());

      JsonNode report = product.json("/api/v1/reports/freshness?by=table");
      assertThat(
              report
                  .get("rows")
                  .valueStream()
                  .map(
                      row ->
                          row.get("name").asText()
                              + " "
                              + row.get("freshShare")
                              + " "
                              + row.get("incidents")))
          .containsExactly("lake.stale 0.0 {\"stale\":1}", "lake.fresh 1.0 {}");
      assertThat(product.get("/api/v1/reports/freshness?format=csv").body())
          .contains("\r\n'=SUM(A1)<b>,0.5,0.995,");
      assertThat(product.get("/reports").body()).contains("=SUM(A1)&lt;b&gt;", "50%");
      assertThat(product.get("/api/v1/reports/freshness?from=yesterday").statusCode())
          .isEqualTo(400);
      assertThat(product.run("report", "--url", product.address(), "--by", "table").out())
          .containsPattern("lake.stale +0% ");
      assertThat(product.json("/api/v1/monitor").get("blindSpots")).isEmpty();
      product.stop();

      Product.Result offline =
          product.run(
              "report", "--data-dir", product.dataDirectory().toString(), "--format", "json");
      assertThat(offline.err()).isEmpty();
      assertThat(Json.MAPPER.readTree(offline.out()).at("/total/freshShare").asDouble())
          .isEqualTo(0.5);
      assertThat(
              TestEvidence.column(
                  TestEvidence.in(product.dataDirectory()), Layouts.COMMITS, "table_name"))
          .containsExactlyInAnyOrder("lake.fresh", "lake.stale");
      assertThat(filesIn(folder.resolve("lake"))).isEqualTo(watched);
      assertThat(product.run("check", ".").out()).contains("2 tables");
    }
  }

  @Test
  void inAWatchedCatalogItWritesOnlyItsOwnTablesAndItsOutageIsABlindSpot() throws Exception {
    try (TestRestServer rest =
            new TestRestServer(Files.createDirectory(folder.resolve("warehouse")));
        Product product = Product.in(folder)) {
      TestCatalogs.append(rest.create("sales", "orders"));
      Files.writeString(
          folder.resolve("bergwatch.yaml"),
          """
          poll-interval: 500ms
          catalogs: {lake: {type: rest, uri: "%s", credential: "monitor:planted-secret"}}
          evidence: {catalog: lake, flush-interval: 1s}
          """
              .formatted(rest.uri()));
      product.serve();
      product.eventually(
          () ->
              assertThat(
                      product.json("/api/v1/reports/freshness").at("/total/seconds/noRule").asInt())
                  .isPositive());

      assertThat(rest.takeRequests())
          .filteredOn(request -> !request.matches("(GET|HEAD) .*"))
          .allMatch(
              request ->
                  request.matches("POST /v1/(oauth/tokens|namespaces|namespaces/bergwatch/.*)"));
      assertThat(product.json("/api/v1/tables").get("tables")).hasSize(1);
      assertThat(product.run("doctor").out()).contains("lake.bergwatch, recorded through ");

      rest.misbehave(
          TestRestServer.Fault.error(403, "ForbiddenException", "Not for planted-secret")
              .on("bergwatch"));
      product.eventually(
          () ->
              assertThat(product.json("/api/v1/monitor").get("blindSpots").findValuesAsText("code"))
                  .contains("evidence_behind"));
      assertThat(product.samples("bergwatch_evidence_behind")).containsExactly(1.0);
      assertThat(product.samples("bergwatch_table_up")).containsExactly(1.0);
      assertThat(product.output() + product.get("/monitor").body() + product.get("/reports").body())
          .doesNotContain("planted-secret");

      rest.misbehave(TestRestServer.Fault.NONE);
      product.eventually(
          () -> assertThat(product.samples("bergwatch_evidence_behind")).containsExactly(0.0));
    }
  }

  private static List<String> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.map(file -> file + " " + file.toFile().lastModified()).sorted().toList();
    }
  }
}
