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
  @Mixin private ScanOptions scan = new ScanOptions();

  @Option(names = "--json", description = "Write JSON in place of the table.")
  private boolean json;

  @Override
  public Integer call() {
    LakeScan.Result<Backtest> results =
        scan.run(
            scope -> scope.withRecentCommits(Integer.MAX_VALUE).withFullHistory(true),
            Backtest::of);
    if (json) {
      scan.out().println(Json.write(results));
    } else {
      BacktestText.print(results.tables(), scan.out());
    }
    return scan.exitStatus(results, table -> table.error() == null);
  }
}
