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

/** The values that the filters can take, each list in order and cut off at {@value #MOST}. */
@SchemaName("Facets")
public record Facets(List<String> catalogs, List<String> namespaces, List<String> teams) {
  static final int MOST = 500;

  /** Gathers them without building a string for each table. */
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
          first(catalogs.stream()),
          first(namespaces.values().stream().map(TableName::namespaceText)),
          first(teams.stream()));
    }

    private static List<String> first(Stream<String> values) {
      return values.sorted().limit(MOST).toList();
    }
  }
}
