package io.bergwatch.source.catalog.metastore;

import static io.bergwatch.source.catalog.TestCatalogs.assertFails;
import static io.bergwatch.source.catalog.TestCatalogs.locate;
import static io.bergwatch.source.catalog.TestCatalogs.names;
import static io.bergwatch.source.catalog.TestCatalogs.pointer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.history.Pointer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HiveCatalogTest {
  private final FakeMetastore metastore = new FakeMetastore();
  private final Catalog catalog = open(metastore.uri(), Duration.ofSeconds(30));

  private static Catalog open(String uri, Duration timeout) {
    return Catalogs.open(
        TestCatalogs.withTimeout(TestCatalogs.settings("hive", "uri", uri), timeout), () -> {});
  }

  @AfterEach
  void stop() throws IOException {
    catalog.close();
    metastore.close();
  }

  @Test
  void anUnchangedTableCostsAHundredthOfACall() {
    IntStream.range(0, 200).forEach(i -> metastore.putIceberg("t" + i, "/t" + i + "/1.json"));
    List<TableName> tables = catalog.list().tables();
    Map<TableName, String> tags = TestCatalogs.tags(catalog, tables);
    metastore.takeCalls();

    assertThat(catalog.locate(tables, tags).values()).hasSize(200).containsOnly(Lookup.UNCHANGED);
    assertThat(metastore.takeCalls())
        .containsExactly("get_table_objects_by_name_req", "get_table_objects_by_name_req");
  }

  @Test
  void skipsViewsAndOtherFormats() {
    metastore.putIceberg("orders", "/1.json");
    metastore.put("orc", "MANAGED_TABLE", Map.of(), Map.of());
    metastore.put(
        "view",
        "VIRTUAL_VIEW",
        Map.of("table_type", "ICEBERG-VIEW", "metadata_location", "/v.json"),
        Map.of());
    metastore.put(
        "delta", "EXTERNAL_TABLE", Map.of("spark.sql.sources.provider", "delta"), Map.of());
    assertThat(names(catalog)).containsExactly("lake.sales.orders");
  }

  @Test
  void findsTheDeltaAndIcebergLocationsOfAUniformTable() {
    metastore.put(
        "events",
        "EXTERNAL_TABLE",
        Map.of("spark.sql.sources.provider", "delta", "metadata_location", "/elsewhere/3.json"),
        Map.of("path", "/delta/events"));

    Pointer pointer = pointer(catalog, names(catalog).get(0));

    assertThat(pointer.metadataLocation()).isEqualTo("/elsewhere/3.json");
    assertThat(pointer.tableLocation()).isEqualTo("/delta/events");
    assertThat(pointer.delta()).isNotNull();
  }

  @Test
  void looksInTheFolderWhenTheConverterLeftNoPointer(@TempDir Path folder) {
    metastore.put(
        "events",
        "EXTERNAL_TABLE",
        Map.of(
            "spark.sql.sources.provider",
            "delta",
            "delta.universalFormat.enabledFormats",
            "iceberg"),
        Map.of("path", folder.toString()));
    String name = names(catalog).get(0);
    assertThat(TestCatalogs.failure(catalog, name).problem().code()).isEqualTo(Reason.NOT_FOUND);

    LocalTable table = LocalTable.create(folder);
    Pointer pointer = pointer(catalog, name);

    assertThat(pointer.metadataLocation()).isEqualTo(table.metadataLocation());
    assertThat(locate(catalog, name, pointer.tag())).isEqualTo(Lookup.UNCHANGED);
    table.append(1);
    assertThat(locate(catalog, name, pointer.tag())).isInstanceOf(Lookup.Found.class);
  }

  @Test
  void aTableThatIsFilteredOutIsDeniedNotDropped() {
    Stream.of("hidden", "dropped").forEach(name -> metastore.putIceberg(name, "/1.json"));
    List<TableName> tables = catalog.list().tables();
    metastore.deny("hidden");
    metastore.drop("dropped");

    Map<TableName, Lookup> answers = catalog.locate(tables, Map.of());

    assertThat(answers.get(TableName.parse("lake.sales.dropped"))).isEqualTo(Lookup.MISSING);
    assertThat(
            ((Lookup.Failed) answers.get(TableName.parse("lake.sales.hidden")))
                .cause()
                .problem()
                .code())
        .isEqualTo(Reason.DENIED);
  }

  @Test
  void reconnectsAndFailsOver() throws IOException {
    metastore.putIceberg("orders", "/1.json");
    try (FakeMetastore first = new FakeMetastore();
        Catalog pair = open(first.uri() + ", " + metastore.uri(), Duration.ofSeconds(30))) {
      assertThat(names(pair)).isEmpty();
      first.dropConnections();
      assertThat(names(pair)).isEmpty();
      first.close();
      assertThat(names(pair)).containsExactly("lake.sales.orders");
      metastore.close();
      assertFails(pair::list, Reason.UNREACHABLE, metastore.uri());
    }
  }

  @Test
  void givesUpOnAHungServerAndOnAnotherProtocol() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        Catalog impatient =
            open("thrift://127.0.0.1:" + server.getLocalPort(), Duration.ofMillis(200));
        Catalog patient =
            open("thrift://127.0.0.1:" + server.getLocalPort(), Duration.ofSeconds(30))) {
      CompletableFuture<Void> asking =
          CompletableFuture.runAsync(
              () -> assertFails(patient::list, Reason.BAD_RESPONSE, "not Thrift"));
      try (Socket web = server.accept()) {
        web.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n<html>".getBytes(UTF_8));
        asking.join();
      }
      assertFails(impatient::list, Reason.TIMEOUT);
    }
  }
}
