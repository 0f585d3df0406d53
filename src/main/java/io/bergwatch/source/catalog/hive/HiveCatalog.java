package io.bergwatch.source.catalog.hive;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Discovery;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.catalog.metastore.MetastoreTable;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.source.storage.Stores;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;

/** A database is one batch, whose tables are fetched a hundred to a call. */
public final class HiveCatalog implements Catalog {
  private static final int TABLES_PER_CALL = 100;

  private final CatalogSettings settings;
  private final Metastore metastore;
  private final Stores stores;

  public HiveCatalog(CatalogSettings settings, RequestGate gate) {
    this.settings = settings;
    this.metastore = new Metastore(settings, gate);
    this.stores = new Stores(settings.properties(), settings.timeout());
  }

  @Override
  public Listing list() {
    Discovery discovery = new Discovery(settings);
    discovery.eachNamespace(
        metastore.call(
            "list the metastore's databases", ThriftHiveMetastore.Iface::get_all_databases),
        database -> {
          List<String> namespace = List.of(database);
          List<String> names =
              metastore.call(
                  "list the tables in " + database, client -> client.get_all_tables(database));
          fetch(database, names.stream().filter(name -> discovery.covers(namespace, name)).toList())
              .forEach(
                  (name, table) -> {
                    if (table.isWatchable()) {
                      discovery.add(namespace, name);
                    }
                  });
        });
    return discovery.listing();
  }

  /** Those of the tables that exist and that the metastore lets this user see. */
  private Map<String, MetastoreTable> fetch(String database, List<String> names) {
    Map<String, MetastoreTable> tables = new HashMap<>();
    for (int from = 0; from < names.size(); from += TABLES_PER_CALL) {
      GetTablesRequest request = new GetTablesRequest(database);
      request.setTblNames(names.subList(from, Math.min(from + TABLES_PER_CALL, names.size())));
      request.setCapabilities(capabilities());
      metastore
          .call(
              "load the tables in " + database,
              client -> client.get_table_objects_by_name_req(request))
          .getTables()
          .forEach(table -> tables.put(table.getTableName(), describe(table)));
    }
    return tables;
  }

  /** Without this, one insert-only table among those asked for fails the whole call. */
  private static ClientCapabilities capabilities() {
    return new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES));
  }

  @Override
  public String batchOf(TableName table) {
    return table.namespaceText();
  }

  @Override
  public Map<TableName, Lookup> locate(List<TableName> tables, Map<TableName, String> knownTags) {
    Map<String, MetastoreTable> fetched = new HashMap<>();
    try {
      if (tables.size() > 1) {
        fetched.putAll(
            fetch(databaseOf(tables.get(0)), tables.stream().map(TableName::name).toList()));
      }
    } catch (ReadException e) {
      // One denied table fails a batch too. Asking one by one finds it, and serves the others.
      if (e.problem().code().shared()) {
        throw e;
      }
    }
    return Lookup.each(
        tables,
        table ->
            Optional.ofNullable(fetched.get(table.name()))
                .or(() -> get(table))
                .map(found -> found.lookup(table, stores, knownTags.get(table)))
                .orElse(Lookup.MISSING));
  }

  private Optional<MetastoreTable> get(TableName table) {
    GetTableRequest request = new GetTableRequest(databaseOf(table), table.name());
    request.setCapabilities(capabilities());
    return metastore.call(
        "load " + table,
        client -> {
          try {
            return Optional.of(describe(client.get_table_req(request).getTable()));
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }

  private static String databaseOf(TableName table) {
    return String.join(".", table.namespace());
  }

  private static MetastoreTable describe(Table table) {
    StorageDescriptor storage = requireNonNullElse(table.getSd(), new StorageDescriptor());
    boolean hasOptions = storage.isSetSerdeInfo() && storage.getSerdeInfo().isSetParameters();
    return new MetastoreTable(
        table.getTableType(),
        requireNonNullElse(table.getParameters(), Map.of()),
        storage.getLocation(),
        hasOptions ? storage.getSerdeInfo().getParameters().get("path") : null);
  }

  @Override
  public Storage storage(TableName table) {
    return stores;
  }

  @Override
  public void close() {
    metastore.close();
    stores.close();
  }
}
