package io.bergwatch.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.Program;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service writes its evidence through each type of catalog, and other programs read it. */
class EvidenceInterop {
  private static Servers servers;
  private static Servers.SeaweedFs seaweed;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path shared) throws IOException {
    servers = new Servers(shared);
    seaweed = servers.seaweedFs();
  }

  @AfterAll
  static void stop() {
    servers.close();
  }

  @Test
  void pyIcebergReadsItFromEachCatalog() throws Exception {
    Map<String, String> s3 = Servers.s3(seaweed.s3(), Servers.WRITER_KEY, Servers.WRITER_SECRET);
    String moto = servers.moto();
    int postgresql = servers.postgresql();
    Map<String, String> glue =
        with(
            Servers.s3(moto, Servers.WRITER_KEY, Servers.WRITER_SECRET),
            "type",
            "glue",
            "glue.endpoint",
            moto,
            "warehouse",
            "s3://lake/glue");
    Map<String, String> jdbc =
        with(
            s3,
            "type",
            "jdbc",
            "warehouse",
            "s3://lake/jdbc",
            "uri",
            "postgresql://writer@127.0.0.1:" + postgresql + "/postgres",
            "jdbc.password",
            Servers.WRITER_SECRET);
    Map<String, String> rest = with(s3, seaweed.catalog());
    Map<String, String> directory =
        with(s3, "type", "directory", "warehouse", "s3://lake/directory");

    try (Product product = Product.in(folder)) {
      configure(
          with(
              Map.of(),
              "type",
              "directory",
              "warehouse",
              Files.createDirectory(folder.resolve("ops")).toString()));
      drift(product);
      for (Map<String, String> catalog : List.of(directory, jdbc, glue, rest)) {
        configure(catalog);
        Map<String, String> reader =
            catalog.equals(jdbc)
                ? with(
                    jdbc,
                    "type",
                    "sql",
                    "uri",
                    "postgresql+psycopg2://writer:%s@127.0.0.1:%d/postgres"
                        .formatted(Servers.WRITER_SECRET, postgresql))
                : catalog;
        product.eventually(
            () ->
                assertThat(
                        Json.MAPPER
                            .readTree(product.run("report", "--format", "json").out())
                            .at("/total/seconds/fresh")
                            .asInt())
                    .as(catalog.get("type"))
                    .isPositive());

        String printed =
            Program.run(
                Program.provided("INTEROP_PYTHON"),
                "src/test/resources/interop/read_evidence.py",
                Json.write(reader));

        assertThat(printed)
            .as(catalog.get("type"))
            .contains(
                "{\"effects\": [\"data\", \"data\", \"maintenance\"], \"schema_changes\": 1, \"incidents\": 2,");
      }
    }
  }

  @Test
  void sparkRunsTheManualsQueries() throws Exception {
    Path warehouse = Files.createDirectory(folder.resolve("ops"));
    configure(Map.of("type", "directory", "warehouse", warehouse.toString()));
    List<String> queries =
        Pattern.compile("(?s)```sql\n(.*?)```")
            .matcher(Files.readString(Path.of("docs/evidence.md")))
            .results()
            .map(block -> block.group(1).replace("ops.bergwatch.", "lake.bergwatch."))
            .toList();

    try (Product product = Product.in(folder);
        Spark spark = new Spark(folder, warehouse)) {
      drift(product);
      product.eventually(
          () ->
              assertThat(
                      product
                          .json("/api/v1/reports/freshness")
                          .at("/total/timeToResolve/count")
                          .asInt())
                  .isEqualTo(1));
      product.eventually(
          () ->
              assertThat(
                      product.json("/api/v1/reports/freshness").at("/total/seconds/fresh").asInt())
                  .isPositive());

      assertThat(queries).hasSize(3);
      assertThat(spark.attempt(queries.get(0)))
          .contains(
              "\"path\":\"customer\"",
              "\"kind\":\"dropped\"",
              "\"accepted_by\":\"localhost\"",
              "\"note\":\"Ada: readers are updated\"");
      assertThat(spark.attempt(queries.get(1)))
          .contains("\"table_name\":\"lake.orders\"", "\"loads\":2", "\"rows_added\":30");
      assertThat(spark.attempt(queries.get(2)))
          .contains("\"state\":\"fresh\"", "\"rule\":\"expected every 1 h\"");
    }
  }

  /** Starts the service on a table that then loses a column, and accepts that. */
  private void drift(Product product) {
    LocalTable orders =
        LocalTable.create(folder.resolve("lake/orders")).append(10).append(20).compact();
    product.serve().eventually(() -> product.json("/api/v1/tables/lake.orders"));
    orders.updateSchema(schema -> schema.deleteColumn("customer"));
    product.eventually(
        () -> assertThat(product.json("/api/v1/incidents").get("incidents")).hasSize(1));
    assertThat(
            product
                .run(
                    "accept",
                    "lake.orders",
                    "--note",
                    "Ada: readers are updated",
                    "--url",
                    product.address())
                .exitStatus())
        .isZero();
  }

  private void configure(Map<String, String> catalog) throws IOException {
    Files.writeString(
        folder.resolve("bergwatch.yaml"),
        """
        poll-interval: 500ms
        catalogs: {lake: {type: directory, warehouse: lake}, ops: %s}
        evidence: {catalog: ops, flush-interval: 3s}
        rules: [{match: "**", freshness: {max-age: 1h}}]
        """
            .formatted(Json.write(catalog)));
  }

  private static Map<String, String> with(Map<String, String> some, String... more) {
    Map<String, String> all = new HashMap<>(some);
    all.putAll(TestCatalogs.settings("", more).properties());
    return all;
  }
}
