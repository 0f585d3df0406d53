package io.bergwatch.source.catalog;

import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.storage.Storage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A source of tables. Implementations are read-only and thread-safe, connect on first use, pass
 * every request through their {@link RequestGate}, and never retry: the poller does that.
 */
public interface Catalog extends AutoCloseable {
  /**
   * The tables found.
   *
   * @param incomplete why a part could not be listed; null if the listing is complete
   */
  record Listing(List<TableName> tables, @Nullable Problem incomplete) {}

  /**
   * Every Iceberg table that the settings include.
   *
   * @throws ReadException when nothing could be listed
   */
  Listing list();

  /** Tables with the same key need fewer requests when they are located together. */
  default String batchOf(TableName table) {
    return table.toString();
  }

  /**
   * Finds the current metadata of some tables of one batch, with requests made during this call.
   *
   * @param knownTags the {@link Pointer#tag} of each table's last read, for those that have one
   * @return an answer for every table
   * @throws ReadException if the failure affects all of the tables
   */
  Map<TableName, Lookup> locate(List<TableName> tables, Map<TableName, String> knownTags);

  /** The storage of a table, with this catalog's credentials for it. Do not close it. */
  Storage storage(TableName table);

  @Override
  void close();
}
