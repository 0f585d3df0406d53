package io.bergwatch.source.catalog.directory;

import static java.util.Comparator.comparing;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables below a folder, with the folders in between as namespaces. Also serves tables and
 * metadata files that are given by location.
 */
public final class DirectoryCatalog implements Catalog {
  private final CatalogSettings settings;
  private final Storage storage;
  private final @Nullable String root;
  private final Set<TableName> discovered = ConcurrentHashMap.newKeySet();

  /** Closes the storage when it is closed. Only requests to remote stores pass the gate. */
  public DirectoryCatalog(CatalogSettings settings, Storage storage, RequestGate gate) {
    String warehouse = settings.properties().get("warehouse");
    this.settings = settings;
    this.storage = new RateLimitedStorage(storage, gate);
    this.root = warehouse == null ? null : Locations.normalize(warehouse);
  }

  /** Whether the location is one table, or one metadata file, and not a folder to search. */
  public static boolean isTable(Storage storage, String location) {
    return new TableFolder(storage, location).isTable();
  }

  /** Looks up the table in a folder, for a catalog that knows only the table's location. */
  public static Lookup lookup(Storage storage, String location, @Nullable String knownTag) {
    return new TableFolder(storage, location).lookup(knownTag);
  }

  @Override
  public Listing list() {
    List<TableName> tables = new ArrayList<>(settings.locations().keySet());
    tables.removeIf(table -> !settings.covers(table));
    tables.sort(comparing(TableName::toString));
    if (root == null) {
      return new Listing(tables, null);
    }
    List<Storage.Entry> entries = storage.list(root);
    if (entries.isEmpty() && !isLocalFolder(root)) {
      throw unreachable(root);
    }
    if (WarehouseWalk.isTable(storage, root, entries)) {
      Stream.of(rootAsTable(root)).filter(settings::covers).forEach(tables::add);
      return new Listing(tables, null);
    }
    Listing found = new WarehouseWalk(settings, storage, discovered).walk(root, entries);
    discovered.addAll(found.tables());
    tables.addAll(found.tables());
    return new Listing(tables, found.incomplete());
  }

  private static boolean isLocalFolder(String location) {
    return Locations.scheme(location).equals("file") && Files.isDirectory(Path.of(location));
  }

  private TableName rootAsTable(String warehouse) {
    return new TableName(settings.name(), List.of(), Locations.name(warehouse));
  }

  @Override
  public Map<TableName, Lookup> locate(List<TableName> tables, Map<TableName, String> knownTags) {
    Map<TableName, Lookup> answers = new HashMap<>();
    for (TableName table : tables) {
      try {
        answers.put(table, locate(table, knownTags.get(table)));
      } catch (ReadException e) {
        answers.put(table, new Lookup.Failed(e));
      }
    }
    return answers;
  }

  private Lookup locate(TableName table, @Nullable String knownTag) {
    String location = settings.locations().get(table);
    if (location != null) {
      return confirmMissing(
          new TableFolder(storage, location).lookup(knownTag),
          Locations.parent(Locations.normalize(location)));
    }
    if (root == null) {
      return Lookup.MISSING;
    }
    String path = String.join("/", table.parts().subList(1, table.parts().size()));
    Lookup answer = new TableFolder(storage, Locations.child(root, path)).lookup(knownTag);
    if (answer instanceof Lookup.Missing && table.equals(rootAsTable(root))) {
      answer = new TableFolder(storage, root).lookup(knownTag);
    }
    if (answer instanceof Lookup.Missing) {
      discovered.remove(table);
    }
    return confirmMissing(answer, root);
  }

  /** An unmounted volume looks like an empty folder. Its tables must not count as dropped. */
  private Lookup confirmMissing(Lookup answer, String parent) {
    String folder = parent.isEmpty() ? "/" : parent;
    if (answer instanceof Lookup.Missing && storage.list(folder).isEmpty()) {
      throw unreachable(folder);
    }
    return answer;
  }

  private static ReadException unreachable(String folder) {
    return new ReadException(
        Reason.UNREACHABLE,
        folder + " is missing or empty. Check the path, and that its volume or bucket exists.");
  }

  @Override
  public Storage storage(TableName table) {
    return storage;
  }

  @Override
  public void close() {
    storage.close();
  }
}
