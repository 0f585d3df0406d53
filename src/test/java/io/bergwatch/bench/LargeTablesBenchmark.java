package io.bergwatch.bench;

import io.bergwatch.model.table.Limits;
import io.bergwatch.support.text.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What tables that are large in one way each cost at first sight. Run by {@code dev/bench
 * large-tables}.
 */
public final class LargeTablesBenchmark {
  private static final int RUNS = 3;

  @FunctionalInterface
  private interface Maker {
    void write(Path table) throws IOException;
  }

  private LargeTablesBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.out.printf("With %s, the median of %d runs:%n%n", FirstSight.HEAP, RUNS);
    System.out.println(
        "| Table | On disk | Files opened | CPU | Outcome |\n| --- | --- | --- | --- | --- |");
    measure("One snapshot", table -> LargeTables.snapshots(table, 1));
    for (int count : List.of(50_000, 100_000, 200_000, Limits.SNAPSHOTS + 1)) {
      measure(Text.count(count, "snapshot"), table -> LargeTables.snapshots(table, count));
    }
    measure("50,000 metadata files", table -> LargeTables.metadataFiles(table, 50_000, false));
    measure("The same, copied", table -> LargeTables.metadataFiles(table, 50_000, true));
    measure("100,000 Delta commits", table -> LargeTables.deltaCommits(table, 100_000));
    measure(
        "10,000 columns in each of 200 schemas", table -> LargeTables.columns(table, 10_000, 200));
    measure(
        "50,000 columns in each of 10 schemas",
        table -> LargeTables.columns(table, Limits.FIELDS, 10));
    measure("1,000,000 columns", table -> LargeTables.columns(table, 1_000_000, 1));
    measure("100,000 levels of nesting", table -> LargeTables.nesting(table, 100_000));
    measure("A column name of 200 MiB", table -> LargeTables.inflating(table, 200, true));
    measure("Gzip that inflates to 2 GiB", table -> LargeTables.inflating(table, 2_048, false));
  }

  private static void measure(String name, Maker maker) throws IOException, InterruptedException {
    Path table = Files.createTempDirectory("bergwatch-large");
    try {
      maker.write(table);
      List<FirstSight> runs = new ArrayList<>();
      for (int run = 0; run < RUNS; run++) {
        runs.add(FirstSight.of(table));
      }
      runs.sort(Comparator.comparingDouble(FirstSight::cpuSeconds));
      FirstSight median = runs.get(RUNS / 2);
      long bytes =
          files(table).stream()
              .map(Path::toFile)
              .filter(File::isFile)
              .mapToLong(File::length)
              .sum();
      System.out.printf(
          Locale.ROOT,
          "| %s | %.1f MB | %d | %.1f s | %s |%n",
          name,
          bytes / 1e6,
          median.filesOpened(),
          median.cpuSeconds(),
          median.outcome());
    } finally {
      for (Path file : files(table)) {
        Files.delete(file);
      }
    }
  }

  /** Each folder after what it holds. */
  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.sorted(Comparator.reverseOrder()).toList();
    }
  }
}
