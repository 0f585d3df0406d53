package io.bergwatch.source;

import static java.util.stream.Collectors.toMap;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.storage.LocalStorage;
import io.bergwatch.source.storage.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** A catalog of real local tables that fails, stalls and forgets on request. */
public final class ScriptedCatalog implements Catalog {
  private final Path folder;
  private final Map<TableName, LocalTable> tables = new ConcurrentHashMap<>();
  private final Map<TableName, String> pointers = new ConcurrentHashMap<>();
  private final Map<TableName, AtomicInteger> lookups = new ConcurrentHashMap<>();
  public final AtomicInteger listings = new AtomicInteger();
  public volatile String name = "lake";
  public volatile boolean batched;
  public volatile RequestGate gate = () -> {};
  public volatile Function<TableName, Reason> failure = table -> null;
  public volatile Reason listingFailure;
  public volatile Reason storeFailure;
  public volatile Predicate<TableName> listed = table -> true;
  public volatile Predicate<TableName> otherFormat = table -> false;
  public volatile Consumer<TableName> beforeStorage = table -> {};

  public volatile Storage storage = new LocalStorage();

  public ScriptedCatalog(Path folder) {
    this.folder = folder;
  }

  /** A new table in the catalog {@code lake}, with one append. */
  public TableName create(String name) {
    TableName table = TableName.parse("lake.sales." + name);
    tables.put(table, LocalTable.create(folder.resolve(name)));
    change(table, it -> it.append(10));
    return table;
  }

  public void change(TableName table, Consumer<LocalTable> change) {
    change.accept(tables.get(table));
    pointers.put(table, tables.get(table).metadataLocation());
  }

  /** Points a table, which need not exist yet, at any metadata file. */
  public void point(TableName table, String metadataLocation) {
    pointers.put(table, metadataLocation);
  }

  public synchronized TableName rename(TableName table, String newName) {
    TableName renamed = TableName.parse(newName);
    tables.put(renamed, tables.remove(table));
    pointers.put(renamed, pointers.remove(table));
    return renamed;
  }

  public void drop(TableName table) {
    pointers.remove(table);
  }

  public int lookupsOf(TableName table) {
    return lookups.getOrDefault(table, new AtomicInteger()).get();
  }

  @Override
  public Listing list() {
    gate.pass();
    listings.incrementAndGet();
    Reason reason = listingFailure;
    if (reason != null) {
      throw new ReadException(reason, "The listing failed.");
    }
    return new Listing(pointers.keySet().stream().filter(listed).toList(), null);
  }

  @Override
  public String batchOf(TableName table) {
    return batched ? "all" : table.toString();
  }

  @Override
  public Map<TableName, Lookup> locate(List<TableName> asked, Map<TableName, String> knownTags) {
    gate.pass();
    return asked.stream()
        .collect(toMap(table -> table, table -> find(table, knownTags.get(table))));
  }

  private Lookup find(TableName table, String knownTag) {
    lookups.computeIfAbsent(table, key -> new AtomicInteger()).incrementAndGet();
    Reason reason = failure.apply(table);
    if (reason != null) {
      return new Lookup.Failed(
          new ReadException(reason, "Request " + lookupsOf(table) + " failed."));
    }
    if (otherFormat.test(table)) {
      return Lookup.OTHER_FORMAT;
    }
    String pointer = pointers.get(table);
    if (pointer == null) {
      return Lookup.MISSING;
    }
    return pointer.equals(knownTag) ? Lookup.UNCHANGED : new Lookup.Found(Pointer.to(pointer));
  }

  @Override
  public Storage storage(TableName table) {
    beforeStorage.accept(table);
    Reason reason = storeFailure;
    if (reason != null) {
      throw new ReadException(reason, "The store failed.");
    }
    return storage;
  }

  @Override
  public void close() {}
}
