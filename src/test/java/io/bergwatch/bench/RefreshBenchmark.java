package io.bergwatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** From a breaking commit and its refresh call to the webhook, beginning just after a start. */
public final class RefreshBenchmark {
  static final int SAMPLES = 300;

  private static final int TABLES = 1_000;

  private RefreshBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Subject.folder("refresh");
    List<SyntheticTable> tables = Subject.tables(folder, TABLES, 5);
    try (SqliteCatalog catalog = new SqliteCatalog(folder.resolve("catalog.db"), tables);
        Stopwatch stopwatch = new Stopwatch();
        Subject subject =
            new Subject(
                folder, ScaleBenchmark.CONFIGURATION.formatted(catalog.file, stopwatch.url()))) {
      subject.awaitTables(TABLES);
      measure("after the first start", tables.subList(0, SAMPLES), catalog, stopwatch, subject);
      subject.product.stop();
      subject.product.start().awaitReady();
      subject.awaitTables(TABLES);
      measure("after a restart", tables.subList(SAMPLES, 2 * SAMPLES), catalog, stopwatch, subject);
    }
  }

  /** Each of the tables loses a column, about ten a second. */
  static void measure(
      String when,
      List<SyntheticTable> tables,
      SqliteCatalog catalog,
      Stopwatch stopwatch,
      Subject subject)
      throws Exception {
    Random random = new Random(1);
    Map<SyntheticTable, Instant> committed = new LinkedHashMap<>();
    for (SyntheticTable table : tables) {
      table.dropColumn();
      catalog.publish(List.of(table));
      committed.put(table, Instant.now());
      String refresh = "/api/v1/tables/lake.db." + table.name() + "/refresh";
      assertThat(subject.product.post(refresh, "{}").statusCode()).isBetween(200, 202);
      Thread.sleep(random.nextInt(200));
    }
    List<Duration> delays =
        committed.entrySet().stream()
            .map(each -> Duration.between(each.getValue(), stopwatch.await(each.getKey()).at()))
            .toList();
    Subject.reportPercentiles("commit and refresh to webhook, " + when, delays.stream());
    Subject.report(
        "the first ten of them",
        "%s ms",
        delays.stream().limit(10).map(Duration::toMillis).toList());
  }
}
