package io.bergwatch.cli.suggest;

import io.bergwatch.cli.scan.LakeScan;
import io.bergwatch.cli.scan.ScanOptions;
import io.bergwatch.model.manifest.ManifestQuery;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "suggest",
    description = "Print rules that fit each table's past and its partitions.")
public final class SuggestCommand implements Callable<Integer> {
  @Mixin private ScanOptions scan = new ScanOptions();

  @Override
  public Integer call() {
    LakeScan.Result<Suggestion> results =
        scan.run(
            scope ->
                scope
                    .withRecentCommits(Integer.MAX_VALUE)
                    .withManifests(ManifestQuery.METADATA_ONLY),
            Suggestion::of);
    if (!results.tables().isEmpty()) {
      Suggestion.print(results.tables(), scan.out());
    }
    return scan.exitStatus(results, Suggestion::readable);
  }
}
