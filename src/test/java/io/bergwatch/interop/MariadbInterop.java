package io.bergwatch.interop;

import static io.bergwatch.source.catalog.TestCatalogs.assertFails;
import static io.bergwatch.source.catalog.TestCatalogs.locate;
import static io.bergwatch.source.catalog.TestCatalogs.names;
import static io.bergwatch.source.catalog.TestCatalogs.pointer;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalFileIO;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.TestCatalogs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real MariaDB as a JDBC catalog: its refusals, that one grant is enough, and the evidence. */
class MariadbInterop {
  private static final String ORDERS = "lake.sales.orders";

  @Test
  void needsOnlySelectAndNamesWhatIsWrong(@TempDir Path folder) throws Exception {
    try (Servers servers = new Servers(folder)) {
      String server = "://127.0.0.1:" + servers.mariadb() + "/";
      try (Connection admin =
              DriverManager.getConnection(
                  "jdbc:mariadb" + server, "writer", Servers.WRITER_SECRET);
          Statement sql = admin.createStatement();
          Catalog catalog =
              TestCatalogs.openJdbc("jdbc:mariadb" + server + "ice", Servers.READER_SECRET);
          Catalog asMysql =
              TestCatalogs.openJdbc("jdbc:mysql" + server + "ice", Servers.READER_SECRET);
          Catalog asPython =
              TestCatalogs.openJdbc("mysql+pymysql" + server + "ice", Servers.READER_SECRET);
          Catalog wrongPassword =
              TestCatalogs.openJdbc("jdbc:mariadb" + server + "ice", "wrong-secret");
          Catalog noDatabase =
              TestCatalogs.openJdbc("jdbc:mariadb" + server, Servers.READER_SECRET);
          Catalog down =
              TestCatalogs.openJdbc("jdbc:mariadb://127.0.0.1:9/ice", Servers.READER_SECRET);
          var writer =
              new org.apache.iceberg.jdbc.JdbcCatalog(
                  properties -> new LocalFileIO(), null, true)) {
        // Iceberg's primary key is too long for four bytes a character.
        sql.execute("CREATE DATABASE ice CHARACTER SET utf8mb3");
        sql.execute("CREATE USER monitor IDENTIFIED BY '" + Servers.READER_SECRET + "'");
        assertFails(wrongPassword::list, Reason.UNAUTHENTICATED, "Access denied");
        assertFails(noDatabase::list, Reason.NOT_FOUND, "No database selected");
        assertFails(down::list, Reason.UNREACHABLE, "that the server is up");
        assertFails(catalog::list, Reason.DENIED, "Grant SELECT on iceberg_tables");

        writer.initialize(
            "lake",
            Map.of(
                "uri",
                "jdbc:mariadb" + server + "ice",
                "warehouse",
                folder.toString(),
                "jdbc.schema-version",
                "V1",
                "jdbc.user",
                "writer",
                "jdbc.password",
                Servers.WRITER_SECRET));
        Table orders = TestCatalogs.create(writer, "sales", "orders");
        TestCatalogs.create(writer, "sales", "größe");
        sql.execute("GRANT SELECT ON ice.iceberg_tables TO monitor");
        assertThat(List.of(catalog, asMysql, asPython))
            .allSatisfy(
                each -> assertThat(names(each)).containsExactly("lake.sales.größe", ORDERS));
        // The database ignores letter case, and table names do not.
        assertThat(locate(catalog, "lake.sales.ORDERS", null)).isEqualTo(Lookup.MISSING);

        String tag = pointer(catalog, ORDERS).tag();
        TestCatalogs.append(orders);
        String next = pointer(catalog, ORDERS).tag();
        assertThat(next)
            .as("a pooled connection must not stay in its old snapshot")
            .isNotEqualTo(tag);
        sql.execute("KILL USER monitor");
        assertThat(locate(catalog, ORDERS, next)).isEqualTo(Lookup.UNCHANGED);

        watchAndKeepEvidence(folder, "jdbc:mysql" + server + "ice");
      }
    }
  }

  private static void watchAndKeepEvidence(Path folder, String uri) throws IOException {
    Files.writeString(
        folder.resolve("bergwatch.yaml"),
        """
        catalogs:
          lake: {type: jdbc, uri: "%1$s", jdbc.user: monitor, jdbc.password: %2$s}
          ops: {type: jdbc, uri: "%1$s", jdbc.user: writer, jdbc.password: %3$s, catalog-name: lake, warehouse: "%4$s", exclude: "ops.**"}
        evidence: {catalog: ops, flush-interval: 1s}
        """
            .formatted(uri, Servers.READER_SECRET, Servers.WRITER_SECRET, folder));
    try (Product product = Product.in(folder).serve()) {
      product.eventually(
          () ->
              assertThat(product.get("/api/v1/reports/freshness?by=table").body())
                  .contains(ORDERS));
      assertThat(product.output())
          .doesNotContain("ERROR", Servers.READER_SECRET, Servers.WRITER_SECRET);
    }
  }
}
