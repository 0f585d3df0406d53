package io.bergwatch.cli.scan;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.history.Pointer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tables that cost less when they are located together. The first to need its answer asks for all.
 */
final class Batch {
  private final Catalog catalog;
  private final List<TableName> tables;
  private final Map<TableName, Lookup> answers = new HashMap<>();
  private @Nullable Instant askedAt;

  Batch(Catalog catalog, List<TableName> tables) {
    this.catalog = catalog;
    this.tables = tables;
  }

  Catalog catalog() {
    return catalog;
  }

  /** When the read of its tables began, which is what a verdict goes by. */
  synchronized Instant askedAt() {
    return requireNonNullElse(askedAt, Instant.now()).truncatedTo(ChronoUnit.MILLIS);
  }

  /**
   * Hands each answer out once, since it may hold a whole metadata file. A second call asks anew.
   */
  synchronized Pointer take(TableName table) {
    if (askedAt == null) {
      Instant now = Instant.now();
      answers.putAll(catalog.locate(tables, Map.of()));
      askedAt = now;
    } else if (!answers.containsKey(table)) {
      answers.putAll(catalog.locate(List.of(table), Map.of()));
    }
    return Lookup.pointerOf(table, answers.remove(table));
  }
}
