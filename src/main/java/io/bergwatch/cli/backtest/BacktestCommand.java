package io.bergwatch.cli.backtest;

import io.bergwatch.cli.scan.LakeScan;
import io.bergwatch.cli.scan.ScanOptions;
import io.bergwatch.support.json.Json;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "backtest",
    description = "Replay each table's history, and list what would have fired.")
public final class BacktestCommand implements Callable<Integer> {
  @Mixin private ScanOptions survey = new ScanOptions();

  @Option(names = "--json", description = "Write JSON in place of the table.")
  private boolean json;

  @Override
  public Integer call() {
    LakeScan.Result<Backtest> result =
        survey.run(
            scope -> scope.withRecentCommits(Integer.MAX_VALUE).withFullHistory(true),
            Backtest::of);
    if (json) {
      survey.out().println(Json.write(result));
    } else {
      BacktestText.print(result.tables(), survey.out());
    }
    return ScanOptions.exitStatus(result, table -> table.error() == null);
  }
}
