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
 * One listing of a catalog in the making. It keeps what the patterns include, spares the namespaces
 * that they rule out, and goes on past a part that fails.
 */
public final class Discovery {
  private final CatalogSettings settings;
  private final Set<TableName> tables = new LinkedHashSet<>();
  private @Nullable ReadException failure;

  public Discovery(CatalogSettings settings) {
    this.settings = settings;
  }

  /** Keeps a table if the patterns include it. */
  public void add(List<String> namespace, String name) {
    if (covers(namespace, name)) {
      tables.add(new TableName(settings.name(), namespace, name));
    }
  }

  public boolean covers(List<String> namespace, String name) {
    return settings.covers(new TableName(settings.name(), namespace, name));
  }

  /** Whether a watched table could lie in a namespace below this one. */
  public boolean reachesBelow(List<String> namespace) {
    return reaches(namespace, 2);
  }

  /** Whether a watched table could lie directly in the namespace. */
  public boolean wantsTablesOf(List<String> namespace) {
    // Only a bare wildcard matches the empty name, and that matches every other name too.
    TableName any = new TableName(settings.name(), namespace, "");
    return reaches(namespace, 1) && !TablePattern.anyMatches(settings.exclude(), any);
  }

  private boolean reaches(List<String> namespace, int partsToCome) {
    List<String> parts = Stream.concat(Stream.of(settings.name()), namespace.stream()).toList();
    return (settings.include().isEmpty()
            || settings.include().stream()
                .anyMatch(
                    pattern ->
                        pattern.mayMatchBelow(parts)
                            && pattern.allowsParts(parts.size() + partsToCome)))
        && settings.exclude().stream().noneMatch(pattern -> pattern.matchesAllBelow(parts));
  }

  /**
   * Lists one part, unless a fault of the whole catalog, throttling above all, has ended the
   * listing.
   */
  public void attempt(Runnable list) {
    if (failure != null && concernsAll(failure)) {
      return;
    }
    try {
      list.run();
    } catch (ReadException e) {
      // A namespace may be dropped between being named and being listed.
      if (e.problem().code() != Reason.NOT_FOUND && (failure == null || concernsAll(e))) {
        failure = e;
      }
    }
  }

  /**
   * Attempts each part. The order is random, so that listings cut short still come to see them all.
   */
  public <T> void each(Collection<T> parts, Consumer<T> list) {
    List<T> shuffled = new ArrayList<>(parts);
    Collections.shuffle(shuffled);
    shuffled.forEach(part -> attempt(() -> list.accept(part)));
  }

  /** {@link #each}, for a catalog whose namespaces do not nest. */
  public void eachNamespace(Collection<String> namespaces, Consumer<String> list) {
    each(namespaces.stream().filter(name -> wantsTablesOf(List.of(name))).toList(), list);
  }

  /** One broken table or namespace can cause a server error every time, while the rest are fine. */
  static boolean concernsAll(ReadException failure) {
    Reason reason = failure.problem().code();
    return reason.shared() && reason != Reason.SERVER_ERROR;
  }

  /** Throws the failure if it left nothing to report. */
  public Catalog.Listing listing() {
    if (failure != null && tables.isEmpty()) {
      throw failure;
    }
    return new Catalog.Listing(List.copyOf(tables), failure == null ? null : failure.problem());
  }
}
