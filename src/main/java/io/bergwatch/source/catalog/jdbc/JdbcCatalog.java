package io.bergwatch.source.catalog.jdbc;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.ConnectionPool;
import io.bergwatch.source.catalog.ListingBuilder;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.source.storage.Stores;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code iceberg_tables} directly. Iceberg's own client would make a query and read a file
 * for each table, and creates its tables unless told not to.
 */
public final class JdbcCatalog implements Catalog {
  /** Up to this many tables are queried by name; for more, reading every row is cheaper. */
  private static final int MAX_TABLES_BY_NAME = 250;

  private interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  private final CatalogSettings settings;
  private final RequestGate gate;
  private final Database database;
  private final ConnectionPool<Connection> connections;
  private final Stores stores;
  private final String catalogName;
  private volatile @Nullable String typeCondition;

  public JdbcCatalog(CatalogSettings settings, RequestGate gate) {
    this.settings = settings;
    this.gate = gate;
    this.database = new Database(settings);
    this.connections = new ConnectionPool<>(database::connect);
    this.stores = new Stores(settings.properties(), settings.timeout());
    this.catalogName = settings.properties().getOrDefault("catalog-name", settings.name());
    if (database.isFile()) {
      // Disables pooling: an open connection would keep reading a file that was replaced.
      connections.close();
    }
  }

  @Override
  public Listing list() {
    typeCondition = null;
    ListingBuilder listing = new ListingBuilder(settings);
    Map<String, List<String>> namespaces = new HashMap<>();
    query(
        "SELECT table_namespace, table_name" + fromClause(),
        List.of(catalogName),
        row ->
            listing.add(
                namespaces.computeIfAbsent(row.getString(1), JdbcCatalog::levels),
                row.getString(2)));
    if (namespaces.isEmpty()) {
      checkCatalogName();
    }
    return listing.build();
  }

  private static List<String> levels(String namespace) {
    return namespace.isEmpty() ? List.of() : List.of(namespace.split("\\.", -1));
  }

  /** Every row has the writers' catalog name. With a wrong name, the catalog looks empty. */
  private void checkCatalogName() {
    Set<String> names = new TreeSet<>();
    query(
        "SELECT DISTINCT catalog_name FROM iceberg_tables",
        List.of(),
        row -> names.add(row.getString(1)));
    if (!names.isEmpty() && !names.contains(catalogName)) {
      throw new ReadException(
          Reason.NOT_FOUND,
          "The database has no tables of a catalog '%s'. Set catalog-name to one of: %s."
              .formatted(catalogName, String.join(", ", names)));
    }
  }

  @Override
  public String batchOf(TableName table) {
    return "";
  }

  @Override
  public Map<TableName, Lookup> locate(List<TableName> tables, Map<TableName, String> knownTags) {
    String sql = "SELECT table_namespace, table_name, metadata_location" + fromClause();
    List<String> values = new ArrayList<>(List.of(catalogName));
    if (!tables.isEmpty() && tables.size() <= MAX_TABLES_BY_NAME) {
      // Databases differ in how they write a list of pairs. This may select a few more rows.
      sql +=
          oneOf(
              "table_namespace",
              tables.stream().map(table -> String.join(".", table.namespace())),
              values);
      sql += oneOf("table_name", tables.stream().map(TableName::name), values);
    }
    Map<TableName, Lookup> answers = new HashMap<>(2 * tables.size());
    tables.forEach(table -> answers.put(table, Lookup.MISSING));
    Map<String, List<String>> namespaces = new HashMap<>();
    query(
        sql,
        values,
        row -> {
          List<String> namespace =
              namespaces.computeIfAbsent(row.getString(1), JdbcCatalog::levels);
          TableName table = new TableName(settings.name(), namespace, row.getString(2));
          answers.replace(table, toLookup(table, row.getString(3), knownTags.get(table)));
        });
    if (namespaces.isEmpty()) {
      checkCatalogName();
    }
    return answers;
  }

  /** A condition, whose parameters are added to the values. */
  private static String oneOf(String column, Stream<String> texts, List<String> values) {
    List<String> distinct = texts.distinct().toList();
    values.addAll(distinct);
    return " AND "
        + column
        + " IN ("
        + String.join(", ", Collections.nCopies(distinct.size(), "?"))
        + ")";
  }

  private static Lookup toLookup(
      TableName table, @Nullable String location, @Nullable String knownTag) {
    if (location == null || location.isEmpty()) {
      return new Lookup.Failed(
          new ReadException(
              Reason.CORRUPT,
              "The row of " + table + " has no metadata_location. Register the table again."));
    }
    return Lookup.of(Pointer.to(location), knownTag);
  }

  /** Version 1 of the schema has views in the same table; version 0 has no type column. */
  private String fromClause() {
    String condition = typeCondition;
    if (condition == null) {
      condition = hasTypeColumn() ? " AND (iceberg_type = 'TABLE' OR iceberg_type IS NULL)" : "";
      typeCondition = condition;
    }
    return " FROM iceberg_tables WHERE catalog_name = ?" + condition;
  }

  private boolean hasTypeColumn() {
    Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    query(
        "SELECT * FROM iceberg_tables LIMIT 1",
        List.of(),
        row -> {
          for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            columns.add(row.getMetaData().getColumnName(i));
          }
        });
    return columns.contains("iceberg_type");
  }

  private void query(String sql, List<String> values, RowReader reader) {
    gate.pass();
    connections.use(
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.size(); i++) {
              statement.setString(i + 1, values.get(i));
            }
            try (ResultSet rows = statement.executeQuery()) {
              while (rows.next()) {
                reader.read(rows);
              }
            }
            connection.rollback();
            return connection;
          } catch (SQLException e) {
            throw database.failure(e);
          }
        });
  }

  @Override
  public Storage storage(TableName table) {
    return stores;
  }

  @Override
  public void close() {
    connections.close();
    stores.close();
  }
}
