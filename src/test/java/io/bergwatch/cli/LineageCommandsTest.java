package io.bergwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code check} and {@code doctor} with lineage from the configuration. */
class LineageCommandsTest {
  private static final String MANIFEST =
      """
      {"metadata": {"dbt_schema_version": "v12"},
       "sources": {
         "source.shop.raw.orders": {"resource_type": "source", "database": "iceberg", "schema": "raw", "name": "all_orders", "identifier": "orders"},
         "source.shop.crm.leads": {"resource_type": "source", "database": "postgres", "schema": "crm", "name": "leads"}},
       "nodes": {
         "model.shop.cleaned": {"resource_type": "model", "database": "iceberg", "schema": "mart", "name": "cleaned",
           "config": {"materialized": "ephemeral"}, "depends_on": {"nodes": ["source.shop.raw.orders"]}},
         "model.shop.recent": {"resource_type": "model", "database": "iceberg", "schema": "mart", "name": "recent",
           "config": {"materialized": "view"}, "depends_on": {"nodes": ["model.shop.cleaned"]}},
         "model.shop.daily_v2": {"resource_type": "model", "database": "iceberg", "schema": "mart", "name": "daily_v2", "alias": "daily",
           "config": {"materialized": "incremental"}, "depends_on": {"nodes": ["model.shop.recent", "source.shop.crm.leads"]}},
         "test.shop.unique": {"resource_type": "test", "schema": "audit", "name": "unique", "depends_on": {"nodes": ["model.shop.daily_v2"]}}}}
      """;

  @TempDir Path folder;
  private Path configuration;

  @BeforeEach
  void writeLake() throws IOException {
    Instant loaded = Instant.now().minus(Duration.ofHours(3));
    for (String table : List.of("raw/orders", "mart/daily", "mart/board")) {
      loaded = loaded.plusSeconds(60);
      LocalTable.create(folder.resolve("lake/" + table), LocalTable.ORDERS, loaded)
          .at(loaded)
          .append(1);
    }
    Files.writeString(folder.resolve("manifest.json"), MANIFEST);
    configuration =
        Files.writeString(
            folder.resolve("bergwatch.yaml"),
            """
        catalogs: {lake: {type: directory, warehouse: lake}}
        lineage: {dbt-manifest: manifest.json}
        rules:
          - {match: "**", freshness: {max-age: 1h}}
          - {match: lake.mart.board, depends-on: "lake.mart.d*, lake.mart.typo"}
        """);
  }

  @Test
  void checkFollowsViewsEphemeralModelsAndDependsOnToTheRoot() throws IOException {
    JsonNode tables =
        Json.MAPPER
            .readTree(Run.of("check", "--json", "--config", configuration).out())
            .get("tables");

    assertThat(
            tables
                .valueStream()
                .map(
                    table ->
                        table.get("table").asText()
                            + " "
                            + table.get("upstream")
                            + " "
                            + table.at("/causedBy/table").asText("root")))
        .containsExactly(
            "lake.mart.board [\"lake.mart.daily\"] lake.raw.orders",
            "lake.mart.daily [\"lake.raw.orders\"] lake.raw.orders",
            "lake.raw.orders [] root");
    assertThat(Run.of("check", "--config", configuration).out())
        .contains("It is waiting on `lake.raw.orders`", "It feeds 2 tables, and has left 2 stale");
  }

  @Test
  void doctorNamesWhatMatchesNoTable() {
    assertThat(Run.of("doctor", "--config", configuration).out())
        .contains("2 edges, and 2 datasets with no table", "lake.mart.typo", "postgres.crm.leads");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{}", "[]", "{\"nodes\": {\"model.a\": {"})
  void anotherFileIsRefusedWithTheRemedy(String content) throws IOException {
    Files.writeString(folder.resolve("manifest.json"), content);

    Run run = Run.of("check", "--config", configuration);

    assertThat(run.exitStatus()).isEqualTo(2);
    assertThat(run.err()).contains("bergwatch.yaml:2", "is no dbt manifest", "dbt parse");
  }
}
