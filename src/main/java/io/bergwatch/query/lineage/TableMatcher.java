package io.bergwatch.query.lineage;

import io.bergwatch.model.lineage.Dataset;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.source.storage.Locations;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the watched tables that a dataset or a pattern stands for. An old name stands for the new
 * one.
 */
public final class TableMatcher {
  /** What a table can be found by. {@code renamedTo} is null unless this is an old name. */
  public record Known(
      TableName table,
      List<String> locations,
      boolean dropped,
      @Nullable TableName renamedTo,
      Map<String, String> properties) {
    /** For a table that was only listed. */
    public static Known of(TableName table) {
      return new Known(table, List.of(), false, null, Map.of());
    }

    /** A table that was moved or copied is found by both its places. */
    public static Known of(TableStatus status) {
      IcebergFacts iceberg = status.iceberg();
      List<String> locations =
          iceberg == null
              ? List.of()
              : Stream.of(
                      iceberg.location(),
                      Locations.parent(Locations.parent(iceberg.metadataLocation())))
                  .filter(Objects::nonNull)
                  .distinct()
                  .toList();
      return new Known(
          status.table(),
          locations,
          status.droppedAt() != null,
          status.presenceOrNone().renamedTo().orElse(null),
          status.ruleProperties());
    }
  }

  private static final int MAX_RENAMES = 10;

  private final Map<String, Known> byName = new HashMap<>();
  private final Map<String, List<Known>> byLocation = new HashMap<>();

  /** In lower case, with and without the catalog. */
  private final Map<String, List<Known>> byLooseName = new HashMap<>();

  public TableMatcher(Stream<Known> tables) {
    tables.forEach(
        known -> {
          byName.put(known.table().toString(), known);
          known.locations().stream()
              .map(TableMatcher::comparable)
              .distinct()
              .forEach(location -> index(byLocation, location, known));
          String name = String.join(".", known.table().parts()).toLowerCase(Locale.ROOT);
          index(byLooseName, name, known);
          index(byLooseName, name.substring(known.table().catalog().length() + 1), known);
        });
  }

  private static void index(Map<String, List<Known>> index, String key, Known known) {
    index.merge(
        key,
        List.of(known),
        (some, others) -> Stream.concat(some.stream(), others.stream()).toList());
  }

  /** Azure's schemes come with and without TLS, for the same files. */
  private static String comparable(String location) {
    String normal = Locations.normalize(location);
    return normal.startsWith("abfs") || normal.startsWith("wasb")
        ? normal.replaceFirst("^\\w+(://[^./]*)[^/]*", "abfs$1")
        : normal;
  }

  /** The names that have not been left for another. */
  Stream<Known> tables() {
    return byName.values().stream().filter(known -> known.renamedTo() == null);
  }

  /**
   * Several catalogs can have a table at one location. A name that fits several tables matches
   * none.
   */
  public List<TableName> match(Dataset dataset) {
    List<TableName> located =
        dataset.location() == null
            ? List.of()
            : current(byLocation.getOrDefault(comparable(dataset.location()), List.of()));
    if (!located.isEmpty()) {
      return located;
    }
    // An engine may know the catalog by another name than the configuration's.
    Stream<String> withoutCatalog =
        dataset.names().stream()
            .filter(name -> name.indexOf('.') < name.lastIndexOf('.'))
            .map(name -> name.substring(name.indexOf('.') + 1));
    return Stream.concat(dataset.names().stream(), withoutCatalog)
        .map(name -> current(byLooseName.getOrDefault(name.toLowerCase(Locale.ROOT), List.of())))
        .filter(tables -> tables.size() == 1)
        .findFirst()
        .orElse(List.of());
  }

  List<TableName> match(TablePattern pattern) {
    Optional<TableName> literal = pattern.literal();
    Stream<Known> matching =
        literal.isPresent()
            ? Stream.ofNullable(byName.get(literal.get().toString()))
            : byName.values().stream().filter(known -> pattern.matches(known.table()));
    return matching.map(this::followRenames).map(Known::table).distinct().toList();
  }

  /** A table that is there wins over one that was dropped. */
  private List<TableName> current(List<Known> candidates) {
    List<Known> followed = candidates.stream().map(this::followRenames).distinct().toList();
    boolean allDropped = followed.stream().allMatch(Known::dropped);
    return followed.stream()
        .filter(known -> allDropped || !known.dropped())
        .map(Known::table)
        .toList();
  }

  private Known followRenames(Known first) {
    Known known = first;
    for (int renames = 0; renames < MAX_RENAMES && known.renamedTo() != null; renames++) {
      known = byName.getOrDefault(known.renamedTo().toString(), known);
    }
    return known;
  }
}
