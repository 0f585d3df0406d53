package io.bergwatch.source.catalog.metastore;

import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.source.storage.Stores;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The base of Glue and Hive, which load the tables of one database a hundred at a time. */
abstract class MetastoreCatalog implements Catalog {
  protected final CatalogSettings settings;
  protected final Stores stores;

  protected MetastoreCatalog(CatalogSettings settings) {
    this.settings = settings;
    this.stores = new Stores(settings.properties(), settings.timeout());
  }

  /** Loads tables by name, and may leave out any of them. Those are then loaded one by one. */
  protected abstract Map<String, MetastoreTable> loadBatch(String database, List<TableName> tables);

  protected abstract Optional<MetastoreTable> load(String database, TableName table);

  @Override
  public String batchOf(TableName table) {
    return table.namespaceText();
  }

  @Override
  public Map<TableName, Lookup> locate(List<TableName> tables, Map<TableName, String> knownTags) {
    if (tables.isEmpty()) {
      return Map.of();
    }
    String database = String.join(".", tables.get(0).namespace());
    Map<String, MetastoreTable> batch = loadBatch(database, tables);
    // A batch omits denied tables too, as Lake Formation does. Only a direct load shows a drop.
    return Lookup.each(
        tables,
        table ->
            Optional.ofNullable(batch.get(table.name()))
                .or(() -> load(String.join(".", table.namespace()), table))
                .map(found -> found.lookup(table, stores, knownTags.get(table)))
                .orElse(Lookup.MISSING));
  }

  @Override
  public Storage storage(TableName table) {
    return stores;
  }
}
