package io.bergwatch.cli.check;

import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.cli.scan.LakeScan;
import io.bergwatch.cli.scan.ScanOptions;
import io.bergwatch.config.Configuration;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.upkeep.SharedLocations;
import io.bergwatch.support.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Reads every table once, for a person or a pipeline. */
@Command(name = "check", description = "Look at each table once and report, with no Kafka.")
public final class CheckCommand implements Callable<Integer> {
  @Mixin private ScanOptions scan = new ScanOptions();

  @Option(names = "--json", description = "Write JSON in place of the table.")
  private boolean json;

  @Option(
      names = "--history",
      description = "Walk older metadata files for the full history of the schema.")
  private boolean history;

  @Override
  public Integer call() {
    Configuration configuration = scan.configuration();
    SharedLocations locations = new SharedLocations();
    CheckedLineage lineage = new CheckedLineage(configuration.lineage());
    LakeScan.Result<TableReport> results =
        scan.run(
            normal -> scope(normal, history),
            result -> {
              locations.add(result.table(), result.status().facts());
              lineage.add(result.status());
              return TableReport.of(result, configuration.contractOf(result.table()).orElse(null));
            });
    Report report = lineage.addTo(Report.of(results, locations.advice()), Instant.now());
    if (json) {
      scan.out().println(Json.write(report));
    } else {
      new ReportText(report, history).print(scan.out());
    }
    List<TableName> tables = report.tables().stream().map(TableReport::table).toList();
    if (!scan.narrowed() && report.unlisted().isEmpty()) {
      configuration.unmatchedRules(tables).forEach(scan::printError);
    }
    // The check must not pass because the table under contract is gone.
    List<String> unchecked = scan.narrowed() ? List.of() : configuration.unmatchedContracts(tables);
    unchecked.forEach(scan::printError);
    if (report.inconclusive() || !scan.foundAll() || !unchecked.isEmpty()) {
      return ExitStatus.UNREADABLE;
    }
    return report.ruleBroken() ? ExitStatus.RULE_BROKEN : ExitStatus.OK;
  }

  /**
   * A single read cannot keep learning as the service does, so it takes every commit. With nothing
   * to learn it takes none, since each Delta commit costs a request.
   */
  static ReadScope scope(ReadScope normal, boolean history) {
    return normal
        .withRecentCommits(normal.learns() ? Integer.MAX_VALUE : 0)
        .withFullHistory(history);
  }
}
