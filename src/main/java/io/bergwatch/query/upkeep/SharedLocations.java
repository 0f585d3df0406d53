package io.bergwatch.query.upkeep;

import static java.util.stream.Collectors.joining;

import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.storage.Locations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds tables that two catalogs have at one location, where each can delete the other's files. */
public final class SharedLocations {
  private static final int MAX_LISTED = 3;

  private final Map<String, List<TableName>> tablesByLocation = new HashMap<>();

  public synchronized void add(TableName table, @Nullable TableFacts facts) {
    locationOf(facts)
        .ifPresent(
            key -> tablesByLocation.computeIfAbsent(key, any -> new ArrayList<>(1)).add(table));
  }

  /** Advice for one table, if another catalog has its location. */
  public synchronized Optional<Advice> advise(TableName table, @Nullable TableFacts facts) {
    return locationOf(facts)
        .map(tablesByLocation::get)
        .flatMap(sharing -> adviseOneOf(sharing, table));
  }

  /** The same for every table that was added. */
  public synchronized Map<TableName, Advice> advice() {
    Map<TableName, Advice> all = new HashMap<>();
    for (List<TableName> sharing : tablesByLocation.values()) {
      sharing.forEach(
          table -> adviseOneOf(sharing, table).ifPresent(advice -> all.put(table, advice)));
    }
    return all;
  }

  private static Optional<Advice> adviseOneOf(List<TableName> sharing, TableName table) {
    String others =
        sharing.stream()
            .filter(other -> !other.catalog().equals(table.catalog()))
            .map(TableName::toString)
            .sorted()
            .limit(MAX_LISTED)
            .collect(joining(", "));
    if (others.isEmpty()) {
      return Optional.empty();
    }
    Statements statements = new Statements(table);
    return Optional.of(
        new Advice(
            Advice.Kind.SHARED_LOCATION,
            "its location is also that of %s. Unless one entry only mirrors the other, commits through one are lost to the other, and its clean-up deletes their files: keep one entry, and remove the rest without purging"
                .formatted(others),
            statements.sparkUnregister(),
            statements.trinoUnregister()));
  }

  private static Optional<String> locationOf(@Nullable TableFacts facts) {
    return Optional.ofNullable(facts)
        .map(TableFacts::iceberg)
        .map(IcebergFacts::location)
        .map(Locations::normalize);
  }
}
