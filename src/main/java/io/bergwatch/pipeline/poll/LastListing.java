package io.bergwatch.pipeline.poll;

import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import java.util.HashSet;
import java.util.Set;

/** The names in a catalog's latest listing, and which of them are new. */
final class LastListing {
  private volatile Set<TableName> tables = Set.of();
  private volatile Set<TableName> newNames = Set.of();
  private volatile boolean exists;
  private boolean complete;

  /** Returns whether the names differ from those of the listing before. */
  boolean update(Catalog.Listing listing) {
    Set<TableName> listed = new HashSet<>(listing.tables());
    boolean changed = !exists || !listed.equals(tables);
    if (changed) {
      newNames =
          listed.stream()
              .filter(table -> isNew(table) || (complete && !has(table)))
              .collect(toSet());
      tables = listed;
    }
    complete = listing.incomplete() == null;
    exists = true;
    return changed;
  }

  boolean exists() {
    return exists;
  }

  Set<TableName> tables() {
    return tables;
  }

  boolean has(TableName table) {
    return tables.contains(table);
  }

  /** Whether an earlier, complete listing of this process lacked the name. */
  boolean isNew(TableName table) {
    return newNames.contains(table);
  }
}
