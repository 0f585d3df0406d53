package io.bergwatch.bench;

import static io.bergwatch.bench.Subject.report;

import java.nio.file.Path;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;

/**
 * A JDBC catalog that is polled every 5 minutes, by one replica. Arguments: the number of tables,
 * and the heap.
 */
public final class MillionBenchmark {
  private static final String CONFIGURATION =
      """
      poll-interval: 5m
      catalogs: {lake: {type: jdbc, uri: "jdbc:sqlite:%s"}}
      rules: [{match: "lake.**", freshness: {max-age: 24h}}]
      """;
  private static final Duration SCRAPE_INTERVAL = Duration.ofSeconds(30);
  private static final int SCRAPES = 22;
  private static final int SCRAPES_PER_POLL = 10;

  private MillionBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Subject.folder("million");
    List<SyntheticTable> tables = Subject.tables(folder, Integer.parseInt(arguments[0]), 5);
    try (SqliteCatalog catalog = new SqliteCatalog(folder.resolve("catalog.db"), tables);
        Subject subject =
            new Subject(folder, CONFIGURATION.formatted(catalog.file), arguments[1])) {
      Subject.Usage first = subject.during(() -> subject.awaitTables(tables.size()));
      report(
          "first sight of all",
          "%d s, %d s of CPU",
          first.time().toSeconds(),
          first.cpu().toSeconds());
      whileChanging(subject, catalog, tables);
      report(
          "memory",
          "%.0f MiB of heap in use, %.0f MiB resident",
          subject.heap(),
          subject.resident());
    }
  }

  /** A little over two rounds of polls, in each of which 1% of the tables have a commit. */
  private static void whileChanging(
      Subject subject, SqliteCatalog catalog, List<SyntheticTable> tables) throws Exception {
    Random random = new Random(1);
    DoubleSummaryStatistics overdue = new DoubleSummaryStatistics();
    DoubleSummaryStatistics unobserved = new DoubleSummaryStatistics();
    Subject.Usage usage =
        subject.during(
            () -> {
              for (int scrape = 0; scrape < SCRAPES; scrape++) {
                List<SyntheticTable> changed =
                    random
                        .ints(tables.size() / 100 / SCRAPES_PER_POLL, 0, tables.size())
                        .mapToObj(tables::get)
                        .toList();
                changed.forEach(SyntheticTable::append);
                catalog.publish(changed);
                Thread.sleep(SCRAPE_INTERVAL.toMillis());
                overdue.accept(subject.sum("bergwatch_poll_overdue_seconds"));
                unobserved.accept(subject.sum("bergwatch_tables", "unobserved"));
              }
            });
    report(
        "1% changing between polls",
        "%.0f polls in %d s on %.2f cores, latest poll %.1f s behind its slot, at most %.0f tables unobserved",
        usage.polls(),
        usage.time().toSeconds(),
        usage.cores(),
        overdue.getMax(),
        unobserved.getMax());
  }
}
