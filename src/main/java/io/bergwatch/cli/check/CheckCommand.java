package io.bergwatch.cli.check;

import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.cli.options.GateOutput;
import io.bergwatch.cli.scan.LakeScan;
import io.bergwatch.cli.scan.ScanOptions;
import io.bergwatch.config.Configuration;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.upkeep.SharedLocations;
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

  @Mixin private GateOutput output = new GateOutput();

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
    List<TableName> tables = report.tables().stream().map(TableReport::table).toList();
    // The check must not pass because the table under contract is gone.
    List<String> unchecked = scan.narrowed() ? List.of() : configuration.unmatchedContracts(tables);
    List<TableName> missing =
        configuration.requiredTables().stream()
            .filter(
                table ->
                    report.unlisted().isEmpty()
                        && scan.selects(table)
                        && scan.isOfTeam(configuration.policyFor(table))
                        && !tables.contains(table))
            .toList();
    boolean inconclusive = report.inconclusive() || !scan.foundAll() || !unchecked.isEmpty();
    ReportText text = new ReportText(report, history);
    output.print(
        "bergwatch check",
        report,
        () -> text.print(scan.out()),
        () -> CheckCases.of(text, missing, unchecked, inconclusive),
        scan.out());
    if (!scan.narrowed() && report.unlisted().isEmpty()) {
      configuration.unmatchedRules(tables).forEach(scan::printError);
    }
    unchecked.forEach(scan::printError);
    missing.forEach(table -> scan.printError(table + " " + CheckCases.MISSING));
    if (inconclusive) {
      return ExitStatus.UNREADABLE;
    }
    return report.ruleBroken() || !missing.isEmpty() ? ExitStatus.RULE_BROKEN : ExitStatus.OK;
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
