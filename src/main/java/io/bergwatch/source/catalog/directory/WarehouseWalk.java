package io.bergwatch.source.catalog.directory;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One search of a warehouse for tables. It does not enter tables or excluded folders. */
final class WarehouseWalk {
  private static final int MAX_DEPTH = 12;

  private final CatalogSettings settings;
  private final Storage storage;
  private final Set<TableName> known;
  private final List<TableName> tables = new ArrayList<>();
  private final Set<Path> visited = new HashSet<>();
  private @Nullable Problem incomplete;

  /** Known tables are not checked again, because each poll checks them anyway. */
  WarehouseWalk(CatalogSettings settings, Storage storage, Set<TableName> known) {
    this.settings = settings;
    this.storage = storage;
    this.known = known;
  }

  Catalog.Listing walk(String root, List<Storage.Entry> entries) {
    markVisited(root);
    descend(root, List.of(), entries);
    return new Catalog.Listing(tables, incomplete);
  }

  private void descend(String folder, List<String> namespace, List<Storage.Entry> entries) {
    List<String> names =
        entries.stream()
            .filter(Storage.Entry::folder)
            .map(Storage.Entry::name)
            .filter(name -> !name.startsWith("."))
            .sorted()
            .toList();
    for (String name : names) {
      try {
        visit(Locations.child(folder, name), new TableName(settings.name(), namespace, name));
      } catch (ReadException e) {
        // More requests to a failing store would only make it worse.
        if (e.problem().code().shared() && !Locations.scheme(folder).equals("file")) {
          throw e;
        }
        incomplete = requireNonNullElse(incomplete, e.problem());
      }
    }
  }

  private void visit(String folder, TableName name) {
    boolean covered = settings.covers(name);
    boolean mayHoldTables = settings.mayCoverBelow(name.parts(), 0);
    if (!covered && !mayHoldTables) {
      return;
    }
    if (known.contains(name)) {
      tables.add(name);
      return;
    }
    List<Storage.Entry> entries = storage.list(folder);
    if (isTable(storage, folder, entries)) {
      if (covered) {
        tables.add(name);
      }
    } else if (name.namespace().size() < MAX_DEPTH && mayHoldTables && markVisited(folder)) {
      descend(folder, name.parts().subList(1, name.parts().size()), entries);
    }
  }

  /** A table without read permission is still listed, so that it is reported as unreadable. */
  static boolean isTable(Storage storage, String folder, List<Storage.Entry> entries) {
    Set<String> markers = Set.of(TableFolder.METADATA, TableFolder.DELTA_LOG);
    if (entries.stream().noneMatch(entry -> entry.folder() && markers.contains(entry.name()))) {
      return false;
    }
    try {
      return new TableFolder(storage, folder).isTable();
    } catch (ReadException e) {
      if (e.problem().code() == Reason.DENIED) {
        return true;
      }
      throw e;
    }
  }

  /** Symbolic links can form a cycle. */
  private boolean markVisited(String folder) {
    try {
      return !Locations.scheme(folder).equals("file")
          || visited.add(Path.of(Locations.normalize(folder)).toRealPath());
    } catch (IOException e) {
      return false;
    }
  }
}
