package io.bergwatch.cli.check;

import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.cli.scan.LakeScan;
import io.bergwatch.cli.scan.ScanOptions;
import io.bergwatch.config.Configuration;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.upkeep.SharedLocations;
import io.bergwatch.support.json.Json;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** One look at every table, for a person or a pipeline. */
@Command(name = "check", description = "Look at each table once and report, with no Kafka.")
public final class CheckCommand implements Callable<Integer> {
  @Mixin private ScanOptions survey = new ScanOptions();

  @Option(names = "--json", description = "Write JSON in place of the table.")
  private boolean json;

  @Option(
      names = "--history",
      description = "Walk older metadata files for the full history of the schema.")
  private boolean history;

  @Override
  public Integer call() {
    Configuration configuration = survey.configuration();
    SharedLocations locations = new SharedLocations();
    LakeScan.Result<TableReport> result =
        survey.run(
            usual -> scope(usual, history),
            look -> {
              locations.add(look.table(), look.status().facts());
              return TableReport.of(look, configuration.contractOf(look.table()).orElse(null));
            });
    Report report = Report.of(result, locations.advice());
    if (json) {
      survey.out().println(Json.write(report));
    } else {
      new ReportText(report, history).print(survey.out());
    }
    List<TableName> tables = report.tables().stream().map(TableReport::table).toList();
    if (!survey.narrowed() && report.unlisted().isEmpty()) {
      configuration.unmatchedRules(tables).forEach(survey::complain);
    }
    // A gate must not open because the table that it guards is gone.
    List<String> unchecked =
        survey.narrowed() ? List.of() : configuration.unmatchedContracts(tables);
    unchecked.forEach(survey::complain);
    if (report.inconclusive() || !unchecked.isEmpty()) {
      return ExitStatus.UNREADABLE;
    }
    return report.ruleBroken() ? ExitStatus.RULE_BROKEN : ExitStatus.WELL;
  }

  /**
   * One look cannot go on learning, as the service does, so it takes all the commits there are.
   * With nothing to learn it takes none, since each Delta commit costs a request.
   */
  static ReadScope scope(ReadScope usual, boolean history) {
    return usual.withRecentCommits(usual.learns() ? Integer.MAX_VALUE : 0).withFullHistory(history);
  }
}
