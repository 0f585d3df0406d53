package io.bergwatch.source.catalog.metastore;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.ListingBuilder;
import io.bergwatch.source.catalog.RequestGate;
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

public final class HiveCatalog extends MetastoreCatalog {
  private static final int TABLES_PER_CALL = 100;

  private final MetastoreClient metastore;

  public HiveCatalog(CatalogSettings settings, RequestGate gate) {
    super(settings);
    this.metastore = new MetastoreClient(settings, gate);
  }

  @Override
  public Listing list() {
    ListingBuilder listing = new ListingBuilder(settings);
    listing.eachNamespace(
        metastore.call(
            "list the metastore's databases", ThriftHiveMetastore.Iface::get_all_databases),
        database -> {
          List<String> namespace = List.of(database);
          List<String> names =
              metastore.call(
                  "list the tables in " + database, client -> client.get_all_tables(database));
          fetch(database, names.stream().filter(name -> listing.covers(namespace, name)).toList())
              .forEach(
                  (name, table) -> {
                    if (table.isWatchable()) {
                      listing.add(namespace, name);
                    }
                  });
        });
    return listing.build();
  }

  /** Only the tables that exist and that this user may see. */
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

  /** Without this, one insert-only table in the request fails the whole call. */
  private static ClientCapabilities capabilities() {
    return new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES));
  }

  @Override
  protected Map<String, MetastoreTable> loadBatch(String database, List<TableName> tables) {
    try {
      return tables.size() > 1
          ? fetch(database, tables.stream().map(TableName::name).toList())
          : Map.of();
    } catch (ReadException e) {
      // One denied table can fail the whole call. Loading one by one still serves the others.
      if (e.problem().code().shared()) {
        throw e;
      }
      return Map.of();
    }
  }

  @Override
  protected Optional<MetastoreTable> load(String database, TableName table) {
    GetTableRequest request = new GetTableRequest(database, table.name());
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
  public void close() {
    metastore.close();
    stores.close();
  }
}
