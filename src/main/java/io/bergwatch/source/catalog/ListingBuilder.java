package io.bergwatch.source.catalog;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects one listing of a catalog. It keeps the tables that the patterns include, skips the
 * namespaces that they exclude, and continues after a part fails.
 */
public final class ListingBuilder {
  private static final Set<Reason> STALLS =
      Set.of(Reason.THROTTLED, Reason.TIMEOUT, Reason.UNREACHABLE);
  private static final int MAX_STALLS = 3;

  private final CatalogSettings settings;
  private final Set<TableName> tables = new LinkedHashSet<>();
  private @Nullable ReadException failure;
  private int stallsInARow;

  public ListingBuilder(CatalogSettings settings) {
    this.settings = settings;
  }

  /** Adds the table if the patterns include it. */
  public void add(List<String> namespace, String name) {
    if (covers(namespace, name)) {
      tables.add(new TableName(settings.name(), namespace, name));
    }
  }

  public boolean covers(List<String> namespace, String name) {
    return settings.covers(new TableName(settings.name(), namespace, name));
  }

  /** Whether a watched table could be in a namespace below this one. */
  public boolean mayHaveTablesBelow(List<String> namespace) {
    return mayMatch(namespace, 2);
  }

  /** Whether a watched table could be directly in the namespace. */
  public boolean mayHaveTablesIn(List<String> namespace) {
    // Only a bare wildcard matches the empty name, and that matches every other name too.
    TableName any = new TableName(settings.name(), namespace, "");
    return mayMatch(namespace, 1) && !TablePattern.anyMatches(settings.exclude(), any);
  }

  private boolean mayMatch(List<String> namespace, int remainingParts) {
    List<String> parts = Stream.concat(Stream.of(settings.name()), namespace.stream()).toList();
    return settings.mayCoverBelow(parts, parts.size() + remainingParts);
  }

  /**
   * Lists one part. Its failure hides no other part, unless several in a row show that the catalog
   * itself is throttling or does not answer.
   */
  public void tryList(Runnable list) {
    if (stallsInARow >= MAX_STALLS) {
      return;
    }
    int before = stallsInARow;
    try {
      list.run();
      // A part that has parts of its own returns normally even if those stalled.
      stallsInARow = stallsInARow == before ? 0 : stallsInARow;
    } catch (ReadException e) {
      Reason reason = e.problem().code();
      stallsInARow = STALLS.contains(reason) ? stallsInARow + 1 : 0;
      // A namespace may be dropped while the listing runs.
      if (reason != Reason.NOT_FOUND && (failure == null || STALLS.contains(reason))) {
        failure = e;
      }
    }
  }

  /** Lists each part, in random order, so that interrupted listings do not miss the same parts. */
  public <T> void each(Collection<T> parts, Consumer<T> list) {
    List<T> shuffled = new ArrayList<>(parts);
    Collections.shuffle(shuffled);
    shuffled.forEach(part -> tryList(() -> list.accept(part)));
  }

  /** {@link #each}, for a catalog whose namespaces do not nest. */
  public void eachNamespace(Collection<String> namespaces, Consumer<String> list) {
    each(namespaces.stream().filter(name -> mayHaveTablesIn(List.of(name))).toList(), list);
  }

  /** Throws the failure if no table was found. */
  public Catalog.Listing build() {
    if (failure != null && tables.isEmpty()) {
      throw failure;
    }
    return new Catalog.Listing(List.copyOf(tables), failure == null ? null : failure.problem());
  }
}
