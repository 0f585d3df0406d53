package io.bergwatch.web.api;

import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that each filter can take, sorted, and at most {@value #MAX_VALUES} of each. */
@SchemaName("Facets")
public record Facets(List<String> catalogs, List<String> namespaces, List<String> teams) {
  static final int MAX_VALUES = 500;

  /** Collects the values without building a string for each table. */
  static final class Collector {
    private final Set<String> catalogs = new HashSet<>();
    private final Map<List<String>, TableName> namespaces = new HashMap<>();
    private final Set<String> teams = new HashSet<>();

    void add(String catalog, @Nullable TableName table, @Nullable String team) {
      catalogs.add(catalog);
      if (table != null && !table.namespace().isEmpty()) {
        namespaces.putIfAbsent(table.namespace(), table);
      }
      if (team != null) {
        teams.add(team);
      }
    }

    Facets facets() {
      return new Facets(
          sortAndLimit(catalogs.stream()),
          sortAndLimit(namespaces.values().stream().map(TableName::namespaceText)),
          sortAndLimit(teams.stream()));
    }

    private static List<String> sortAndLimit(Stream<String> values) {
      return values.sorted().limit(MAX_VALUES).toList();
    }
  }
}
