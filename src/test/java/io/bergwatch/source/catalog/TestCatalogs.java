package io.bergwatch.source.catalog;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.bergwatch.cli.demo.LocalFileIO;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.source.history.Pointer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;

/** Writes to catalogs with Iceberg's own clients, and reads them with bergwatch's. */
public final class TestCatalogs {
  private TestCatalogs() {}

  /** Iceberg's JDBC catalog in {@code catalog.db}, with its tables beside that file. */
  public static org.apache.iceberg.jdbc.JdbcCatalog sqlite(Path folder, String name) {
    return sqlite(folder, name, "V1");
  }

  public static org.apache.iceberg.jdbc.JdbcCatalog sqlite(
      Path folder, String name, String schemaVersion) {
    var catalog =
        new org.apache.iceberg.jdbc.JdbcCatalog(properties -> new LocalFileIO(), null, true);
    catalog.initialize(
        name,
        Map.of(
            "uri",
            sqliteUri(folder),
            "warehouse",
            folder.toString(),
            "jdbc.schema-version",
            schemaVersion,
            "jdbc.synchronous",
            "OFF",
            "jdbc.busy_timeout",
            "30000",
            "metrics-reporter-impl",
            NoOpReporter.class.getName()));
    return catalog;
  }

  public static String sqliteUri(Path folder) {
    return "jdbc:sqlite:" + folder.resolve("catalog.db");
  }

  /** Creates a table from its namespace parts and name, and any namespace that is missing. */
  public static Table create(org.apache.iceberg.catalog.Catalog catalog, String... name) {
    SupportsNamespaces namespaces = (SupportsNamespaces) catalog;
    for (int depth = 1; depth < name.length; depth++) {
      Namespace namespace = Namespace.of(Arrays.copyOf(name, depth));
      if (!namespaces.namespaceExists(namespace)) {
        namespaces.createNamespace(namespace);
      }
    }
    return catalog.createTable(TableIdentifier.of(name), LocalTable.ORDERS);
  }

  /** Commits a data file, which is named but never written. */
  public static void append(Table table) {
    table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
                .withRecordCount(10)
                .withFileSizeInBytes(1_000)
                .build())
        .commit();
  }

  /** The settings of a catalog named {@code lake}, from keys and values in turn. */
  public static CatalogSettings settings(String type, String... properties) {
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < properties.length; i += 2) {
      map.put(properties[i], properties[i + 1]);
    }
    return CatalogSettings.of("lake", type, map);
  }

  public static CatalogSettings withTimeout(CatalogSettings settings, Duration timeout) {
    return copy(settings, settings.include(), settings.exclude(), timeout);
  }

  public static CatalogSettings withPatterns(
      CatalogSettings settings, List<String> include, List<String> exclude) {
    return copy(
        settings,
        include.stream().map(TablePattern::parse).toList(),
        exclude.stream().map(TablePattern::parse).toList(),
        settings.timeout());
  }

  private static CatalogSettings copy(
      CatalogSettings settings,
      List<TablePattern> include,
      List<TablePattern> exclude,
      Duration timeout) {
    return new CatalogSettings(
        settings.name(),
        settings.type(),
        settings.properties(),
        settings.locations(),
        include,
        exclude,
        settings.requestsPerSecond(),
        settings.concurrency(),
        timeout,
        settings.listInterval(),
        List.of());
  }

  /** The names that a complete listing gives. */
  public static List<String> names(Catalog catalog) {
    Catalog.Listing listing = catalog.list();
    assertThat(listing.incomplete()).isNull();
    return listing.tables().stream().map(TableName::toString).sorted().toList();
  }

  /** The answer about one table; a failure of the whole catalog is given as the table's. */
  public static Lookup locate(Catalog catalog, String table, String knownTag) {
    TableName name = TableName.parse(table);
    try {
      return catalog
          .locate(List.of(name), knownTag == null ? Map.of() : Map.of(name, knownTag))
          .get(name);
    } catch (ReadException e) {
      return new Lookup.Failed(e);
    }
  }

  public static Pointer pointer(Catalog catalog, String table) {
    Lookup lookup = locate(catalog, table, null);
    assertThat(lookup).isInstanceOf(Lookup.Found.class);
    return ((Lookup.Found) lookup).pointer();
  }

  public static ReadException failure(Catalog catalog, String table) {
    Lookup lookup = locate(catalog, table, null);
    assertThat(lookup).isInstanceOf(Lookup.Failed.class);
    return ((Lookup.Failed) lookup).cause();
  }

  /** The tag of every table, as a poller would know them after one round. */
  public static Map<TableName, String> tags(Catalog catalog, List<TableName> tables) {
    return catalog.locate(tables, Map.of()).entrySet().stream()
        .collect(
            toMap(Map.Entry::getKey, entry -> ((Lookup.Found) entry.getValue()).pointer().tag()));
  }

  /** Asserts that the read fails for that reason, with those words in its message. */
  public static ReadException assertFails(Runnable read, Reason reason, String... words) {
    ReadException failure = catchThrowableOfType(ReadException.class, read::run);
    assertThat(failure).as("the failure").isNotNull();
    assertThat(failure.problem().code()).as(failure.getMessage()).isEqualTo(reason);
    assertThat(failure.getMessage()).endsWith(".").doesNotContain("\n");
    Stream.of(words).forEach(part -> assertThat(failure.getMessage()).contains(part));
    return failure;
  }

  /** Keeps Iceberg from logging a report of every commit. */
  public static final class NoOpReporter implements org.apache.iceberg.metrics.MetricsReporter {
    @Override
    public void report(org.apache.iceberg.metrics.MetricsReport report) {}
  }

  /** Signs in as the user {@code monitor}. */
  public static Catalog openJdbc(String uri, String password) {
    return Catalogs.open(
        settings("jdbc", "uri", uri, "jdbc.user", "monitor", "jdbc.password", password), () -> {});
  }
}
