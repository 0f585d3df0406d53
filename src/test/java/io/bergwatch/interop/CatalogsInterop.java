package io.bergwatch.interop;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.catalog.TestRestServer;
import io.bergwatch.source.storage.FakeServer;
import io.bergwatch.support.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One service watches the tables that PyIceberg writes through five catalogs, while two others
 * hang.
 */
class CatalogsInterop {
  /** What each catalog's writer is given. */
  private final Map<String, Map<String, String>> writers = new TreeMap<>();

  @Test
  void seesTablesComeChangeAndGoInEveryCatalog(@TempDir Path folder) throws Exception {
    try (Servers servers = new Servers(folder);
        FakeServer hung = new FakeServer(FakeServer.Handler.HUNG);
        TestRestServer reference =
            new TestRestServer(Files.createDirectory(folder.resolve("reference")));
        Product product = Product.in(folder.resolve("product"))) {
      start(servers, reference, folder);
      Servers.write(writers, "create:sales.orders", "create:sales.doomed");
      Path configuration =
          Files.writeString(folder.resolve("bergwatch.yaml"), configuration(Map.of()));

      Product.Result doctor = product.run("doctor", "--config", configuration.toString());
      assertThat(doctor.out()).doesNotContain("NOT SUPPORTED", "warning");
      assertThat(doctor.exitStatus()).as(doctor.err()).isZero();

      Files.writeString(configuration, configuration(hanging(hung)));
      product.serve("--config", configuration.toString());
      product.eventually(
          () ->
              assertThat(product.samples("bergwatch_table_up"))
                  .hasSize(2 * writers.size())
                  .containsOnly(1.0));
      assertThat(incidents(product)).isEmpty();

      double writtenFrom = Instant.now().toEpochMilli() / 1000.0;
      Servers.write(
          writers,
          "append:sales.orders",
          "drop_column:sales.orders",
          "drop_table:sales.doomed",
          "create:returns.fresh");

      List<String> expected =
          writers.keySet().stream()
              .flatMap(
                  catalog ->
                      Stream.of(
                          "schema_drift " + catalog + ".sales.orders",
                          "dropped " + catalog + ".sales.doomed"))
              .toList();
      product.eventually(
          () -> assertThat(incidents(product)).containsExactlyInAnyOrderElementsOf(expected));
      for (String table : List.of("orders", "fresh")) {
        product.eventually(
            () ->
                assertThat(
                        product.samples(
                            "bergwatch_last_data_change_timestamp_seconds",
                            "table=\"" + table + "\""))
                    .hasSize(writers.size())
                    .allMatch(time -> time >= writtenFrom));
      }
      assertThat(hung.takeRequests()).map(Object::toString).contains("GET /v1/config", "GET /lake");
    }
  }

  private void start(Servers servers, TestRestServer reference, Path folder) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    Future<String> hive = threads.submit(servers::hive);
    Future<String> moto = threads.submit(servers::moto);
    threads.shutdown();
    Servers.SeaweedFs seaweed = servers.seaweedFs();
    Map<String, String> seaweedS3 =
        Servers.s3(seaweed.s3(), Servers.WRITER_KEY, Servers.WRITER_SECRET);

    add(
        "reference",
        Map.of(),
        "type",
        "rest",
        "uri",
        reference.uri(),
        "credential",
        "monitor:client-secret");
    add("seaweed", seaweedS3, seaweed.catalog());
    add(
        "postgresql",
        seaweedS3,
        "type",
        "sql",
        "warehouse",
        "s3://lake/postgresql",
        "uri",
        "postgresql+psycopg2://writer:%s@127.0.0.1:%d/postgres"
            .formatted(Servers.WRITER_SECRET, servers.postgresql()));
    add(
        "glue",
        Servers.s3(moto.get(), Servers.WRITER_KEY, Servers.WRITER_SECRET),
        "type",
        "glue",
        "glue.endpoint",
        moto.get(),
        "warehouse",
        "s3://lake/glue");
    add(
        "hive",
        Map.of(),
        "type",
        "hive",
        "uri",
        hive.get(),
        "ugi",
        "ann:analysts",
        "warehouse",
        "file://" + folder.resolve("hive/warehouse"));
  }

  private void add(String catalog, Map<String, String> store, String... properties) {
    writers.put(catalog, new HashMap<>(store));
    writers.get(catalog).putAll(TestCatalogs.settings("", properties).properties());
  }

  /** Catalogs whose first request outlasts the test. */
  private static Map<String, Map<String, String>> hanging(FakeServer hung) {
    Map<String, String> bucket =
        new HashMap<>(Servers.s3(hung.uri(), Servers.READER_KEY, Servers.READER_SECRET));
    bucket.putAll(Map.of("type", "directory", "warehouse", "s3://lake/hung", "timeout", "1h"));
    return Map.of(
        "hung_rest", Map.of("type", "rest", "uri", hung.uri(), "timeout", "1h"), "hung_s3", bucket);
  }

  /** The writers' own properties, pasted, with the few changes that the manual asks for. */
  private String configuration(Map<String, Map<String, String>> others) {
    Map<String, Map<String, String>> catalogs = new TreeMap<>(others);
    writers.forEach(
        (name, properties) -> {
          catalogs.put(name, new HashMap<>(properties));
          catalogs.get(name).put("list-interval", "2s");
        });
    Map<String, String> jdbc = catalogs.get("postgresql");
    jdbc.putAll(
        Map.of(
            "type",
            "jdbc",
            "uri",
            jdbc.get("uri").replace(":" + Servers.WRITER_SECRET, ""),
            "jdbc.password",
            Servers.WRITER_SECRET));
    Map<String, String> glue = catalogs.get("glue");
    glue.putAll(
        Map.of(
            "client.assume-role.arn",
            "arn:aws:iam::123456789012:role/monitor",
            "sts.endpoint",
            glue.get("glue.endpoint"),
            "glue.id",
            "123456789012"));
    return Json.write(
        Map.of(
            "poll-interval",
            "1s",
            "unreadable-after",
            "1h",
            "catalogs",
            catalogs,
            "rules",
            List.of(Map.of("match", "**", "freshness", Map.of("max-age", "1h")))));
  }

  /** The open ones, each as its kind and table. */
  private static List<String> incidents(Product product) {
    return product
        .json("/api/v1/incidents")
        .path("incidents")
        .valueStream()
        .map(incident -> incident.path("kind").asText() + " " + incident.path("table").asText())
        .toList();
  }
}
