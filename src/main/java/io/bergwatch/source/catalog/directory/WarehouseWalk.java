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

/**
 * One walk of a warehouse. It goes into no table, and into no folder that the settings rule out.
 */
final class WarehouseWalk {
  private static final int DEEPEST = 12;

  private final CatalogSettings settings;
  private final Storage storage;
  private final Set<TableName> known;
  private final List<TableName> tables = new ArrayList<>();
  private final Set<Path> walked = new HashSet<>();
  private @Nullable Problem incomplete;

  /** Tables that are known already are taken on trust: each poll of one looks at it anyway. */
  WarehouseWalk(CatalogSettings settings, Storage storage, Set<TableName> known) {
    this.settings = settings;
    this.storage = storage;
    this.known = known;
  }

  Catalog.Listing walk(String root, List<Storage.Entry> entries) {
    isNewPlace(root);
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
        // Asking an ailing store about each of the remaining folders would only make it worse.
        if (e.problem().code().shared() && !Locations.scheme(folder).equals("file")) {
          throw e;
        }
        incomplete = requireNonNullElse(incomplete, e.problem());
      }
    }
  }

  private void visit(String folder, TableName name) {
    boolean covered = settings.covers(name);
    if (!covered && !mayHoldTables(name)) {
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
    } else if (name.namespace().size() < DEEPEST && mayHoldTables(name) && isNewPlace(folder)) {
      descend(folder, name.parts().subList(1, name.parts().size()), entries);
    }
  }

  /** A table that may not be read is still a table, and is then reported as unreadable by name. */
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

  private boolean mayHoldTables(TableName folder) {
    boolean allExcluded =
        settings.exclude().stream().anyMatch(pattern -> pattern.matchesAllBelow(folder.parts()));
    return !allExcluded
        && (settings.include().isEmpty()
            || settings.include().stream()
                .anyMatch(pattern -> pattern.mayMatchBelow(folder.parts())));
  }

  /** Symbolic links can lead in a circle. */
  private boolean isNewPlace(String folder) {
    try {
      return !Locations.scheme(folder).equals("file")
          || walked.add(Path.of(Locations.normalize(folder)).toRealPath());
    } catch (IOException e) {
      return false;
    }
  }
}
