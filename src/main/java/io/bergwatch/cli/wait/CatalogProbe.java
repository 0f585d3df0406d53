package io.bergwatch.cli.wait;

import static java.util.Objects.requireNonNull;

import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.cli.scan.CatalogScan;
import io.bergwatch.cli.scan.TableArgument;
import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.config.Configuration;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.wait.Condition;
import io.bergwatch.source.manifest.PartitionIndex;
import io.bergwatch.support.text.TextTable;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Polls the tables itself, at their rules' interval. */
final class CatalogProbe implements Probe {
  private final Configuration configuration;
  private final Condition condition;
  private final Map<String, CatalogScan> catalogs = new HashMap<>();
  private final Map<TableName, TableResult> last = new HashMap<>();
  private final Map<TableName, PartitionIndex> partitions = new HashMap<>();

  CatalogProbe(Configuration configuration, Condition condition) {
    this.configuration = configuration;
    this.condition = condition;
  }

  @Override
  public List<String> unmet(TableName table, Duration patience) {
    CatalogScan scan =
        catalogs.computeIfAbsent(
            table.catalog(),
            first ->
                new CatalogScan(
                    TableArgument.catalogOf(table, configuration),
                    configuration,
                    this::scope,
                    Clock.systemUTC()));
    TableResult result =
        last.compute(table, (same, earlier) -> scan.readAgain(table, earlier).orElse(null));
    try {
      return condition.unmetIn(
          result == null ? null : result.status(),
          result == null ? configuration.policyFor(table) : result.poll().policy(),
          facts ->
              partitions
                  .computeIfAbsent(table, first -> new PartitionIndex())
                  .has(
                      condition.partition(),
                      requireNonNull(facts.iceberg()),
                      facts.branch(),
                      scan.storage(table)));
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(
          ExitStatus.BAD_USAGE, TextTable.printable(table + ": " + e.getMessage()));
    }
  }

  private ReadScope scope(ReadScope ofRule) {
    return ofRule
        .withRecentCommits(0)
        .withManifests(condition.eventTimeReaches() == null ? null : ofRule.manifests());
  }

  @Override
  public Duration pause(TableName table) {
    return configuration.policyFor(table).pollInterval();
  }

  @Override
  public void close() {
    catalogs.values().forEach(CatalogScan::close);
  }
}
