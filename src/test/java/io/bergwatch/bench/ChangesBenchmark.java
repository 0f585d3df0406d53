package io.bergwatch.bench;

import static io.bergwatch.bench.Subject.millis;
import static io.bergwatch.bench.Subject.report;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The cost of busy tables, in the packaged product. */
public final class ChangesBenchmark {
  private static final String CONFIGURATION =
      """
      poll-interval: %s
      evidence: %s
      catalogs: {lake: {type: rest, uri: "%s", requests-per-second: 100000}}
      rules: [{match: "lake.**", freshness: {max-age: 24h}}]
      """;

  private ChangesBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    kafkaBytes(100);
    kafkaBytes(10_000);
    cpu();
    withoutEtags();
    largeFilesAtOnce();
  }

  /** One table, so that each append has a transaction to itself. The heartbeats are subtracted. */
  private static void kafkaBytes(int columns) throws Exception {
    int appends = 100;
    Path folder = Subject.folder("changes");
    SyntheticTable table = new SyntheticTable(folder.resolve("warehouse"), "t0", 300, columns);
    try (LeanRestCatalog catalog = new LeanRestCatalog(List.of(table));
        Subject subject =
            new Subject(folder, CONFIGURATION.formatted("200ms", "off", catalog.uri()))) {
      subject.awaitTables(1);
      appendAndWait(subject, table);
      Map<String, Long> before = logBytes(subject);
      long began = System.nanoTime();
      for (int append = 0; append < appends; append++) {
        appendAndWait(subject, table);
      }
      Map<String, Long> each = logBytes(subject);
      TimeUnit.NANOSECONDS.sleep(System.nanoTime() - began);
      Map<String, Long> idle = logBytes(subject);
      each.replaceAll(
          (topic, bytes) ->
              (bytes - before.getOrDefault(topic, 0L) - (idle.get(topic) - bytes)) / appends);
      long internal =
          each.keySet().stream().filter(topic -> topic.startsWith("__")).mapToLong(each::get).sum();
      each.keySet().removeIf(topic -> topic.startsWith("__"));
      report(
          "Kafka bytes for an append, at %,d columns".formatted(columns),
          "%,d %s, and %,d in Kafka's own logs",
          each.values().stream().mapToLong(Long::longValue).sum(),
          each,
          internal);
    }
  }

  private static void appendAndWait(Subject subject, SyntheticTable table) {
    String snapshot = Long.toString(table.append());

    await()
        .pollInterval(Duration.ofMillis(50))
        .until(() -> subject.product.get("/api/v1/tables/lake.db.t0").body().contains(snapshot));
  }

  /** The size of each topic's log on the broker's disk. */
  private static Map<String, Long> logBytes(Subject subject) throws IOException {
    try (Stream<Path> files = Files.walk(subject.product.dataDirectory().resolve("kafka"))) {
      return files
          .filter(file -> file.toString().endsWith(".log"))
          .collect(
              groupingBy(
                  file ->
                      file.getParent()
                          .getFileName()
                          .toString()
                          .replaceAll("^bergwatch\\.|-\\d+$", ""),
                  TreeMap::new,
                  Collectors.summingLong(file -> file.toFile().length())));
    }
  }

  /** Commits to small tables warm the JVM up. The idle process's CPU is subtracted. */
  private static void cpu() throws Exception {
    Path folder = Subject.folder("changes");
    List<SyntheticTable> tables = Subject.tables(folder, 20, 3_000);
    List<SyntheticTable> small =
        IntStream.range(0, 200)
            .mapToObj(
                number -> new SyntheticTable(folder.resolve("warehouse"), "small" + number, 5))
            .toList();
    List<SyntheticTable> all = Stream.concat(tables.stream(), small.stream()).toList();
    try (LeanRestCatalog catalog = new LeanRestCatalog(all)) {
      Duration own;
      try (Subject subject =
          new Subject(folder, CONFIGURATION.formatted("1s", "on", catalog.uri()))) {
        subject.awaitTables(all.size());
        commitEachSecond(all, 90);
        commitEachSecond(tables, 30);
        Subject.Usage busy = subject.during(() -> commitEachSecond(tables, 30));
        Subject.Usage idle = subject.during(() -> Thread.sleep(busy.time().toMillis()));
        own = busy.cpu().minus(idle.cpu()).dividedBy(30L * tables.size());
        report("CPU for a commit on a table of 3,000 snapshots", "%.1f ms", millis(own));
      }
      // Or Iceberg would keep the tables, and load none again.
      catalog.dropEtags();
      RestBenchmark.compare(
          "PyIceberg load_table", Baselines.pyIceberg(catalog.uri(), tables.size()), own);
      RestBenchmark.compare(
          "Iceberg Java loadTable", Baselines.java(catalog.uri(), tables.size()), own);
    }
  }

  /** A little over a second apart, so that each commit has a poll to itself. */
  private static void commitEachSecond(List<SyntheticTable> tables, int rounds)
      throws InterruptedException {
    for (int round = 0; round < rounds; round++) {
      long end = System.nanoTime() + Duration.ofMillis(1_300).toNanos();
      tables.forEach(SyntheticTable::append);
      TimeUnit.NANOSECONDS.sleep(end - System.nanoTime());
    }
  }

  private static void withoutEtags() throws Exception {
    Path folder = Subject.folder("changes");
    List<SyntheticTable> tables = Subject.tables(folder, 1, 3_000);
    // Fills its log of earlier metadata files, which is sent either way.
    IntStream.range(0, 100).forEach(append -> tables.get(0).append());
    try (LeanRestCatalog catalog = new LeanRestCatalog(tables)) {
      catalog.dropEtags();
      try (Subject subject =
          new Subject(folder, CONFIGURATION.formatted("1s", "off", catalog.uri()))) {
        subject.awaitTables(1);
        long before = catalog.metadataBytes();
        double polls = subject.during(() -> Thread.sleep(20_000)).polls();
        double bytes = (catalog.metadataBytes() - before) / polls;
        report(
            "Bytes for a poll of that table, unchanged, with no ETags",
            "%,.0f: 1/%.0f of its metadata",
            bytes,
            Files.size(Path.of(tables.get(0).metadataLocation())) / bytes);
      }
    }
  }

  /** They appear in a catalog that has a thread for each, beside small tables. */
  private static void largeFilesAtOnce() throws Exception {
    int large = 16;
    Path folder = Subject.folder("changes");
    List<SyntheticTable> small = Subject.tables(folder, 50, 5);
    LargeTables.snapshots(folder.resolve("large"), 215_000);
    Path file = folder.resolve("large/metadata/v1.metadata.json");
    for (int number = 0; number < large; number++) {
      Files.createLink(
          Files.createDirectories(folder.resolve("big/t" + number + "/metadata"))
              .resolve(file.getFileName()),
          file);
    }
    String yaml =
        """
      poll-interval: 2s
      catalogs: {lake: {type: directory, warehouse: "%s", concurrency: 20, requests-per-second: 100000}}
      """;
    try (Subject subject = new Subject(folder, yaml.formatted(folder.resolve("warehouse")))) {
      subject.awaitTables(small.size());
      Files.move(folder.resolve("big"), folder.resolve("warehouse/big"));
      long began = System.nanoTime();
      LongSummaryStatistics delays = new LongSummaryStatistics();
      do {
        long appended = System.nanoTime();
        String snapshot = Long.toString(small.get(0).append());
        subject.product.eventually(
            () ->
                assertThat(subject.product.get("/api/v1/tables/lake.t0").body())
                    .contains(snapshot));
        delays.accept(System.nanoTime() - appended);
      } while (subject.product.samples("bergwatch_table_up", "big").stream()
              .filter(up -> up == 1)
              .count()
          < large);
      report(
          "16 metadata files of %d MB at once, in 1 GiB".formatted(Files.size(file) / 1_000_000),
          "read in %.0f s; another table's commit showed within %.1f s",
          (System.nanoTime() - began) / 1e9,
          delays.getMax() / 1e9);
    }
  }
}
