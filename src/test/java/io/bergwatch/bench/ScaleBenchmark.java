package io.bergwatch.bench;

import static io.bergwatch.bench.Subject.millis;
import static io.bergwatch.bench.Subject.report;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** A JDBC catalog that is polled every 60 s. Arguments: how many tables it has. */
public final class ScaleBenchmark {
  static final String CONFIGURATION =
      """
        poll-interval: 60s
        catalogs: {lake: {type: jdbc, uri: "jdbc:sqlite:%s"}}
        receivers: {hook: {type: webhook, url: "%s"}}
        rules: [{match: "lake.**", freshness: {max-age: 24h}, notify: [hook]}]
        """;

  private static final int SNAPSHOTS = 5;
  private static final int BASELINE_TABLES = 3_000;
  private static final int MINUTES = 4;
  private static final int BURST = 100;

  private final List<SyntheticTable> tables;
  private final SqliteCatalog catalog;
  private final Stopwatch stopwatch;
  private final Subject subject;
  private final Random random = new Random(1);

  private ScaleBenchmark(
      List<SyntheticTable> tables, SqliteCatalog catalog, Stopwatch stopwatch, Subject subject) {
    this.tables = tables;
    this.catalog = catalog;
    this.stopwatch = stopwatch;
    this.subject = subject;
  }

  public static void main(String[] arguments) throws Exception {
    for (String count : arguments) {
      report("TABLES", count);
      Path folder = Subject.folder("scale");
      List<SyntheticTable> tables = Subject.tables(folder, Integer.parseInt(count), SNAPSHOTS);
      try (SqliteCatalog catalog = new SqliteCatalog(folder.resolve("catalog.db"), tables);
          Stopwatch stopwatch = new Stopwatch();
          Subject subject =
              new Subject(folder, CONFIGURATION.formatted(catalog.file, stopwatch.url()))) {
        new ScaleBenchmark(tables, catalog, stopwatch, subject).run();
      }
    }
  }

  private void run() throws Exception {
    Subject.Usage first = subject.during(() -> subject.awaitTables(tables.size()));
    report(
        "first sight of all",
        "%d s, %d s of CPU",
        first.time().toSeconds(),
        first.cpu().toSeconds());
    // Until the next heartbeat, the gauge of overdue polls still describes first sight.
    Thread.sleep(10_000);
    whileChanging();
    RefreshBenchmark.measure(
        "warm", tables.subList(0, RefreshBenchmark.SAMPLES), catalog, stopwatch, subject);
    scrapes();
    pages();
    Subject.Usage idle = whileUnchanged();
    report(
        "memory", "%.0f MiB of heap in use, %.0f MiB resident", subject.heap(), subject.resident());
    restart("kill", subject.product::stop);
    restart("kill -9", subject.product::kill);
    subject.close();
    compare(catalog, SNAPSHOTS, idle);
    Path folder = Subject.folder("baseline");
    try (SqliteCatalog longer =
        new SqliteCatalog(
            folder.resolve("catalog.db"), Subject.tables(folder, BASELINE_TABLES, 100))) {
      compare(longer, 100, idle);
    }
  }

  /** What PyIceberg spends grows with a table's snapshots, since it reads the file every time. */
  private static void compare(SqliteCatalog catalog, int snapshots, Subject.Usage own)
      throws IOException {
    RestBenchmark.compare(
        "PyIceberg load_table, " + snapshots + " snapshots",
        Baselines.pyIceberg("sqlite:///" + catalog.file, BASELINE_TABLES),
        own.cpuPerPoll());
  }

  /** Each minute 1% change: a hundred lose a column at once, and any others get an append. */
  private void whileChanging() throws Exception {
    DoubleSummaryStatistics overdue = new DoubleSummaryStatistics();
    Subject.Usage usage =
        subject.during(
            () -> {
              long began = System.nanoTime();
              for (int step = 0; step < MINUTES * 4; step++) {
                if (step % 4 == 0) {
                  burst(step / 4).forEach(SyntheticTable::dropColumn);
                  catalog.publish(burst(step / 4));
                }
                List<SyntheticTable> changed =
                    random
                        .ints((tables.size() / 100 - BURST) / 4, 0, tables.size())
                        .mapToObj(tables::get)
                        .toList();
                changed.forEach(SyntheticTable::append);
                catalog.publish(changed);
                overdue.accept(subject.sum("bergwatch_poll_overdue_seconds"));
                TimeUnit.NANOSECONDS.sleep(
                    began + (step + 1) * 15_000_000_000L - System.nanoTime());
              }
            });
    report(
        "1% changing each minute, scraped every 15 s",
        "%.3f cores, latest poll %.1f s behind its slot, %.0f tables unobserved",
        usage.cores(),
        overdue.getMax(),
        subject.sum("bergwatch_tables", "unobserved"));
    for (int minute = 0; minute < MINUTES; minute++) {
      Subject.reportPercentiles(
          "start of poll to webhook, " + BURST + " in poll " + (minute + 1),
          burst(minute).stream()
              .map(stopwatch::await)
              .map(each -> Duration.between(each.polledAt(), each.at())));
    }
  }

  private List<SyntheticTable> burst(int minute) {
    int first = RefreshBenchmark.SAMPLES + minute * BURST;
    return tables.subList(first, first + BURST);
  }

  private Subject.Usage whileUnchanged() throws Exception {
    Thread.sleep(65_000);
    Instant began = Instant.now();
    Subject.Usage usage = subject.during(() -> Thread.sleep(120_000));
    report(
        "unchanged: CPU per poll, whole process",
        "%.4f ms over %.0f polls; %d Kafka records about tables",
        millis(usage.cpuPerPoll()),
        usage.polls(),
        subject.tableRecordsSince(began));
    return usage;
  }

  private void scrapes() throws Exception {
    Subject.Work hundred =
        () -> {
          for (int i = 0; i < 100; i++) {
            subject.scrape();
          }
        };
    List<Long> means = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      means.add(subject.during(hundred).cpu().dividedBy(100).toMillis());
    }
    report(
        "one scrape, gzipped, in successive hundreds",
        "%s ms of CPU, %d KiB",
        means,
        subject.scrape() >> 10);
  }

  private void pages() throws Exception {
    for (String path : List.of("/", "/?q=t123", "/tables/lake.db.t7", "/incidents")) {
      Subject.Work thirty =
          () ->
              IntStream.range(0, 30)
                  .forEach(i -> assertThat(subject.product.get(path).statusCode()).isEqualTo(200));
      thirty.run();
      report(
          "the page " + path, "%.0f ms of CPU", millis(subject.during(thirty).cpu().dividedBy(30)));
    }
  }

  private void restart(String how, Runnable stop) {
    stop.run();
    long began = System.nanoTime();
    subject.product.start().awaitReady();
    double ready = (System.nanoTime() - began) / 1e9;
    SyntheticTable table = tables.get(tables.size() - how.length());
    table.dropColumn();
    subject.product.eventually(
        () -> {
          catalog.publish(List.of(table));
          subject.product.post("/api/v1/tables/lake.db." + table.name() + "/refresh", "{}");
          assertThat(stopwatch.heardOf(table)).isTrue();
        });
    report(
        "restart after " + how,
        "ready in %.1f s, first webhook in %.1f s",
        ready,
        (System.nanoTime() - began) / 1e9);
  }
}
