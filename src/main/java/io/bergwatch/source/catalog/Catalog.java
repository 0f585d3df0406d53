package io.bergwatch.source.catalog;

import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.storage.Storage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A source of tables. Implementations only read, are safe for concurrent use, connect on first use,
 * pass every request through their {@link RequestGate}, and never retry: the poller does that.
 */
public interface Catalog extends AutoCloseable {

  /**
   * The tables found.
   *
   * @param incomplete why some part could not be listed, if so
   */
  record Listing(List<TableName> tables, @Nullable Problem incomplete) {}

  /**
   * Every Iceberg table that the settings include.
   *
   * @throws ReadException when nothing could be listed
   */
  Listing list();

  /** Tables with equal keys cost less when they are located together. */
  default String batchOf(TableName table) {
    return table.toString();
  }

  /**
   * Finds the current metadata of some tables of one batch, with requests made during this call.
   *
   * @param knownTags the {@link Pointer#tag} of each table's last read, for those that have one
   * @return an answer for every table
   * @throws ReadException when the failure concerns them all
   */
  Map<TableName, Lookup> locate(List<TableName> tables, Map<TableName, String> knownTags);

  /**
   * The files of a table, with the credentials that this catalog has for them. Not to be closed.
   */
  Storage storage(TableName table);

  @Override
  void close();
}
