package io.bergwatch.cli.contract;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.cli.operate.ServiceClient;
import io.bergwatch.cli.scan.CatalogScan;
import io.bergwatch.cli.scan.LakeScan;
import io.bergwatch.config.Configuration;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.lineage.LineageGraph;
import io.bergwatch.query.lineage.TableMatcher;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.text.Text;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds the tables downstream of one, at any distance. */
final class Readers {
  private Readers() {}

  /** By {@code depends-on} and the dbt manifest. */
  static List<String> declared(TableName table, Configuration configuration) {
    if (configuration.lineage().isEmpty()) {
      return List.of();
    }
    List<TableMatcher.Known> tables =
        configuration.readsProperties()
            ? new LakeScan(
                    configuration,
                    any -> true,
                    scope -> scope.withRecentCommits(0).withManifests(null),
                    (read, found) -> {},
                    Clock.systemUTC())
                .run(result -> TableMatcher.Known.of(result.status()))
                .tables()
            : configuration.catalogs().stream()
                .flatMap(catalog -> listed(catalog, configuration))
                .map(TableMatcher.Known::of)
                .toList();
    return new LineageGraph(
            new TableMatcher(tables.stream()), configuration.lineage(), List.of(), Instant.now())
        .descendants(table).stream().map(TableName::toString).sorted().toList();
  }

  private static Stream<TableName> listed(CatalogSettings catalog, Configuration configuration) {
    try (CatalogScan scan =
        new CatalogScan(catalog, configuration, UnaryOperator.identity(), Clock.systemUTC())) {
      return scan.list().tables().stream();
    }
  }

  static List<String> knownTo(ServiceClient service, TableName table) {
    Set<String> found = new TreeSet<>(List.of(table.toString()));
    for (Deque<String> next = new ArrayDeque<>(found); !next.isEmpty(); ) {
      service
          .get("tables/" + Text.urlEncode(next.remove()))
          .path("downstream")
          .valueStream()
          .map(JsonNode::asText)
          .filter(found::add)
          .forEach(next::add);
    }
    found.remove(table.toString());
    return List.copyOf(found);
  }
}
