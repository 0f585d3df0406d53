package io.bergwatch.interop;

import static io.bergwatch.source.catalog.TestCatalogs.assertFails;
import static io.bergwatch.source.catalog.TestCatalogs.locate;
import static io.bergwatch.source.catalog.TestCatalogs.names;
import static io.bergwatch.source.catalog.TestCatalogs.pointer;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalFileIO;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.TestCatalogs;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a real PostgreSQL can show: its refusals, and that one grant is enough. */
class PostgresqlInterop {
  private static final String ORDERS = "lake.sales.orders";

  @Test
  void needsOnlySelectAndNamesWhatIsWrong(@TempDir Path folder) throws Exception {
    try (Servers servers = new Servers(folder)) {
      int port = servers.postgresql();
      String uri = "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
      Servers.sql(port, "CREATE USER monitor PASSWORD '" + Servers.READER_SECRET + "'");
      try (Catalog catalog = TestCatalogs.openJdbc(uri, Servers.READER_SECRET);
          Catalog wrongPassword = TestCatalogs.openJdbc(uri, "wrong-secret");
          Catalog wrongDatabase = TestCatalogs.openJdbc(uri + "2", Servers.READER_SECRET);
          var writer =
              new org.apache.iceberg.jdbc.JdbcCatalog(
                  properties -> new LocalFileIO(), null, true)) {
        assertFails(wrongPassword::list, Reason.UNAUTHENTICATED, "password authentication failed");
        assertFails(wrongDatabase::list, Reason.NOT_FOUND, "postgres2");
        assertFails(catalog::list, Reason.NOT_FOUND, "no table iceberg_tables");

        writer.initialize(
            "lake",
            Map.of(
                "uri",
                uri,
                "warehouse",
                folder.toString(),
                "jdbc.schema-version",
                "V1",
                "jdbc.user",
                "writer",
                "jdbc.password",
                Servers.WRITER_SECRET));
        TestCatalogs.create(writer, "sales", "orders");
        assertFails(catalog::list, Reason.DENIED, "Grant SELECT on iceberg_tables");

        Servers.sql(port, "GRANT SELECT ON iceberg_tables TO monitor");
        assertThat(names(catalog)).containsExactly(ORDERS);
        String tag = pointer(catalog, ORDERS).tag();

        // A connection left inside a transaction would make this wait, and then fail.
        Servers.sql(port, "BEGIN; SET LOCAL lock_timeout = '20s'; LOCK iceberg_tables; COMMIT");
        Servers.sql(
            port,
            "SELECT pg_terminate_backend(pid, 20000) FROM pg_stat_activity WHERE application_name = 'bergwatch'");
        assertThat(locate(catalog, ORDERS, tag)).isEqualTo(Lookup.UNCHANGED);
      }
    }
  }
}
