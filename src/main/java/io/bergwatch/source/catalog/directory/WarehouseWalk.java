package io.bergwatch.source.catalog.directory;

import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.ListingBuilder;
import io.bergwatch.source.iceberg.MetadataFileName;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One search of a warehouse for tables. It does not enter tables or excluded folders. */
final class WarehouseWalk {
  private static final int MAX_DEPTH = 12;

  private final CatalogSettings settings;
  private final Storage storage;
  private final Set<TableName> known;
  private final ListingBuilder listing;
  private final Set<Path> visited = new HashSet<>();

  /** Known tables are not checked again, because each poll checks them anyway. */
  WarehouseWalk(CatalogSettings settings, Storage storage, Set<TableName> known) {
    this.settings = settings;
    this.storage = storage;
    this.known = known;
    this.listing = new ListingBuilder(settings);
  }

  Catalog.Listing walk(String root, List<Storage.Entry> entries) {
    markVisited(root);
    descend(root, List.of(), entries);
    return listing.build();
  }

  private void descend(String folder, List<String> namespace, List<Storage.Entry> entries) {
    List<String> names =
        entries.stream()
            .filter(Storage.Entry::folder)
            .map(Storage.Entry::name)
            .filter(name -> !name.startsWith("."))
            .sorted()
            .toList();
    // In order, so that of two links to one folder the same one names its tables every time.
    for (String name : names) {
      TableName table = new TableName(settings.name(), namespace, name);
      listing.tryList(() -> visit(Locations.child(folder, name), table));
    }
  }

  private void visit(String folder, TableName name) {
    boolean covered = settings.covers(name);
    boolean mayHoldTables = settings.mayCoverBelow(name.parts(), 0);
    if (!covered && !mayHoldTables) {
      return;
    }
    if (known.contains(name)) {
      listing.add(name.namespace(), name.name());
      return;
    }
    List<Storage.Entry> entries = storage.list(folder);
    if (isTable(storage, folder, entries)) {
      if (covered) {
        listing.add(name.namespace(), name.name());
      }
    } else if (name.namespace().size() < MAX_DEPTH
        && mayHoldTables
        && !isDataDirectory(entries)
        && markVisited(folder)) {
      descend(folder, name.parts().subList(1, name.parts().size()), entries);
    }
  }

  /** A table without read permission is still listed, so that it is reported as unreadable. */
  static boolean isTable(Storage storage, String folder, List<Storage.Entry> entries) {
    Set<String> markers = Set.of(TableFolder.METADATA, TableFolder.DELTA_LOG);
    if (entries.stream().noneMatch(Storage.Entry::folder)) {
      return entries.stream().anyMatch(entry -> MetadataFileName.parse(entry.name()).isPresent());
    }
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

  /** A service that is started inside its lake must not judge its own evidence tables. */
  private static boolean isDataDirectory(List<Storage.Entry> entries) {
    return entries.stream()
        .filter(entry -> !entry.folder())
        .map(Storage.Entry::name)
        .collect(toSet())
        .containsAll(List.of("format", "lock", "kafka-address"));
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
