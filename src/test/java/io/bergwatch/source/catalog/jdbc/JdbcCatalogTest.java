package io.bergwatch.source.catalog.jdbc;

import static io.bergwatch.source.catalog.TestCatalogs.assertFails;
import static io.bergwatch.source.catalog.TestCatalogs.locate;
import static io.bergwatch.source.catalog.TestCatalogs.names;
import static io.bergwatch.source.catalog.TestCatalogs.pointer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.history.Pointer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcCatalogTest {
  private final AtomicInteger queries = new AtomicInteger();
  @TempDir private Path folder;

  private Catalog open(String... more) {
    String[] properties =
        Stream.concat(Stream.of("uri", TestCatalogs.sqliteUri(folder)), Stream.of(more))
            .toArray(String[]::new);
    return Catalogs.open(TestCatalogs.settings("jdbc", properties), queries::incrementAndGet);
  }

  @ParameterizedTest
  @ValueSource(strings = {"V0", "V1"})
  void followsATableThroughItsLife(String schemaVersion) {
    try (var writer = TestCatalogs.sqlite(folder, "lake", schemaVersion);
        Catalog catalog = open()) {
      Table orders = TestCatalogs.create(writer, "sales", "eu", "it's");
      String name = "lake.sales.eu.it's";
      assertThat(names(catalog)).containsExactly(name);
      String tag = pointer(catalog, name).tag();
      assertThat(locate(catalog, name, tag)).isEqualTo(Lookup.UNCHANGED);

      TestCatalogs.append(orders);
      String current = ((HasTableOperations) orders).operations().current().metadataFileLocation();
      assertThat(locate(catalog, name, tag)).isEqualTo(new Lookup.Found(Pointer.to(current)));

      writer.dropTable(TableIdentifier.of("sales", "eu", "it's"), false);
      assertThat(locate(catalog, name, tag)).isEqualTo(Lookup.MISSING);
    }
  }

  @Test
  void skipsViewsAndOtherCatalogs() {
    try (var writer = TestCatalogs.sqlite(folder, "lake");
        var other = TestCatalogs.sqlite(folder, "other");
        Catalog catalog = open()) {
      TestCatalogs.create(writer, "sales", "orders");
      TestCatalogs.create(other, "sales", "theirs");
      writer
          .buildView(TableIdentifier.of("sales", "recent"))
          .withSchema(LocalTable.ORDERS)
          .withDefaultNamespace(Namespace.of("sales"))
          .withQuery("spark", "SELECT 1")
          .create();

      assertThat(names(catalog)).containsExactly("lake.sales.orders");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 250, 251, 3_000})
  void anyNumberOfUnchangedTablesCostsOneQueryAndNoFile(int count) throws SQLException {
    TestCatalogs.sqlite(folder, "lake").close();
    try (Connection connection = DriverManager.getConnection(TestCatalogs.sqliteUri(folder));
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
          INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location)
          SELECT 'lake', 'ns' || (i % 100), 't' || i, '/absent/' || i || '.metadata.json' FROM n""");
    }
    try (Catalog catalog = open()) {
      List<TableName> tables = catalog.list().tables().subList(0, count);
      assertThat(tables.stream().map(catalog::batchOf).distinct()).hasSize(1);
      Map<TableName, String> tags = TestCatalogs.tags(catalog, tables);
      queries.set(0);

      assertThat(catalog.locate(tables, tags).values())
          .hasSize(count)
          .containsOnly(Lookup.UNCHANGED);
      assertThat(queries).hasValue(1);
    }
  }

  @Test
  void suggestsTheCatalogNameThatHasTables() {
    try (var writer = TestCatalogs.sqlite(folder, "spark_prod");
        Catalog wrong = open();
        Catalog right =
            open(
                "catalog-name", "spark_prod", "uri", "sqlite:///" + folder.resolve("catalog.db"))) {
      TestCatalogs.create(writer, "sales", "orders");

      assertFails(wrong::list, Reason.NOT_FOUND, "Set catalog-name to one of: spark_prod");
      assertThat(names(right)).containsExactly("lake.sales.orders");
    }
  }

  @Test
  void createsNothing() throws IOException {
    Path file = folder.resolve("catalog.db");
    try (Catalog catalog = open()) {
      assertFails(catalog::list, Reason.UNREACHABLE, "cannot be opened");
      assertThat(folder).isEmptyDirectory();
      Files.createFile(file);
      assertFails(catalog::list, Reason.NOT_FOUND, "no table iceberg_tables");
      assertThat(file).isEmptyFile();
      Files.writeString(file, "some other kind of file, long enough to have a header");
      assertFails(catalog::list, Reason.BAD_RESPONSE, "not a database");
    }
  }

  @Test
  void itsConnectionCannotWrite() throws SQLException {
    TestCatalogs.sqlite(folder, "lake").close();
    try (Connection connection =
            new Database(TestCatalogs.settings("jdbc", "uri", TestCatalogs.sqliteUri(folder)))
                .connect();
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute("DELETE FROM iceberg_tables"))
          .hasMessageContaining("SQLITE_READONLY");
    }
  }

  @Test
  void givesUpOnAServerThatAcceptsAndSaysNothing() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      CatalogSettings settings =
          TestCatalogs.settings(
              "jdbc",
              "uri",
              "postgresql+psycopg2://ann@127.0.0.1:" + silent.getLocalPort() + "/db");
      try (Catalog catalog =
          Catalogs.open(TestCatalogs.withTimeout(settings, Duration.ofMillis(200)), () -> {})) {
        assertFails(catalog::list, Reason.TIMEOUT, "jdbc:postgresql://127.0.0.1");
      }
    }
  }
}
