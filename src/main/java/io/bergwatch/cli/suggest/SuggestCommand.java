package io.bergwatch.cli.suggest;

import io.bergwatch.cli.scan.LakeScan;
import io.bergwatch.cli.scan.ScanOptions;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "suggest", description = "Print freshness rules that fit each table's past.")
public final class SuggestCommand implements Callable<Integer> {
  @Mixin private ScanOptions survey = new ScanOptions();

  @Override
  public Integer call() {
    LakeScan.Result<Suggestion> result =
        survey.run(scope -> scope.withRecentCommits(Integer.MAX_VALUE), Suggestion::of);
    if (!result.tables().isEmpty()) {
      Suggestion.print(result.tables(), survey.out());
    }
    return ScanOptions.exitStatus(result, Suggestion::readable);
  }
}
