package io.bergwatch.cli.scan;

import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.config.Configuration;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.text.Spelling;
import java.time.Clock;
import java.util.List;

/** One table that is named on the command line. Each failure is a {@link CommandFailure}. */
public final class TableArgument {
  private TableArgument() {}

  public static TableName parse(String name) {
    try {
      return TableName.parse(name);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(ExitStatus.BAD_USAGE, String.valueOf(e.getMessage()));
    }
  }

  public static CatalogSettings catalogOf(TableName table, Configuration configuration) {
    List<String> names = configuration.catalogs().stream().map(CatalogSettings::name).toList();
    return configuration.catalogs().stream()
        .filter(catalog -> catalog.name().equals(table.catalog()))
        .findAny()
        .orElseThrow(
            () ->
                new CommandFailure(
                    ExitStatus.BAD_USAGE,
                    "There is no catalog '%s': %s."
                        .formatted(
                            table.catalog(),
                            names.isEmpty()
                                ? "add it under catalogs"
                                : Spelling.advice(table.catalog(), names))));
  }

  /** Reads its metadata, and neither its history nor its manifests. */
  public static TableResult read(TableName table, Configuration configuration) {
    try (CatalogScan scan =
        new CatalogScan(
            catalogOf(table, configuration),
            configuration,
            scope -> scope.withRecentCommits(0).withManifests(null),
            Clock.systemUTC())) {
      TableResult result =
          scan.readAgain(table, null)
              .orElseThrow(
                  () ->
                      new CommandFailure(
                          ExitStatus.UNREADABLE,
                          "There is no table " + table + ". Check its name."));
      Failure failure = result.status().failure();
      if (failure != null && result.observation() == null) {
        throw new CommandFailure(ExitStatus.UNREADABLE, failure.problem().message());
      }
      return result;
    }
  }
}
