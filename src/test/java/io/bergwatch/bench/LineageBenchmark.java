package io.bergwatch.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bergwatch.Product;
import io.bergwatch.pipeline.notify.Inbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A root goes stale with its 10,000 descendants, among 100,000 tables and 500,000 edges from
 * OpenLineage events.
 */
public final class LineageBenchmark {
  private static final int TABLES = 100_000;
  private static final int DESCENDANTS = 10_000;
  private static final int EDGES = 500_000;
  private static final int SENDERS = 32;
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(60);

  private static final String CONFIGURATION =
      """
      poll-interval: 60s
      catalogs: {lake: {type: jdbc, uri: "jdbc:sqlite:%s"}}
      receivers: {pager: {type: pagerduty, routing-key: key, url: "%s", group-wait: 1s, group-by: table}}
      rules:
        - {match: "**", notify: pager, freshness: {max-age: 1d}}
        - {match: "lake.db.stopped*", freshness: {max-age: %ds}}
      """;

  public static void main(String[] arguments) throws Exception {
    Path folder = Subject.folder("lineage");
    List<SyntheticTable> tables =
        IntStream.range(0, TABLES)
            .mapToObj(
                number ->
                    new SyntheticTable(
                        folder.resolve("warehouse"),
                        (number <= DESCENDANTS ? "stopped" : "t") + number,
                        1))
            .toList();
    try (Inbox pager = new Inbox();
        SqliteCatalog catalog = new SqliteCatalog(folder.resolve("catalog.db"), tables);
        Subject subject =
            new Subject(folder, CONFIGURATION.formatted(catalog.file, pager.url(), 86_400))) {
      Product product = subject.product;
      subject.awaitTables(TABLES);
      Subject.Usage learning = subject.during(() -> reportRuns(product, tables));
      Subject.report(
          "learning the edges from 99,999 events",
          "%d s, %d s of CPU",
          learning.time().toSeconds(),
          learning.cpu().toSeconds());

      // The new limit is in force for every table before it passes.
      Instant lastLoad = tables.get(DESCENDANTS).lastAppend();
      long limit =
          Duration.between(lastLoad, Instant.now().plus(POLL_INTERVAL).plusSeconds(20)).toSeconds();
      Files.writeString(
          folder.resolve("bergwatch.yaml"),
          CONFIGURATION.formatted(catalog.file, pager.url(), limit));
      Instant deadline = lastLoad.plusSeconds(limit);
      Thread.sleep(Duration.between(Instant.now(), deadline).toMillis());

      Instant stale =
          when(
              () ->
                  product.json("/api/v1/tables?q=stopped&limit=1").at("/states/stale").asInt()
                      > DESCENDANTS);
      Instant attributed =
          when(
              () ->
                  product
                              .json("/api/v1/incidents?table=lake.db.stopped0")
                              .at("/incidents/0/impact/staleTables")
                              .asInt()
                          == DESCENDANTS
                      && subject.sum(
                              "bergwatch_incident_open",
                              "root_table=\"lake.db.stopped0\"",
                              "waiting=\"true\"")
                          == DESCENDANTS);
      Subject.report(
          "from the deadline until all were read and found stale",
          "%.1f s",
          seconds(deadline, stale));
      Subject.report(
          "from then until all 10,000 incidents name the root",
          "%.1f s",
          seconds(stale, attributed));
      Subject.report(
          "PagerDuty alerts, with one for each table allowed",
          "%d",
          pager.accepted().stream().map(sent -> sent.json().get("dedup_key")).distinct().count());
      Subject.report("memory", "%.0f MiB of heap in use", subject.heap());
    }
  }

  /**
   * Each table reads earlier ones, so all of the first 10,001 descend from the first, and no other
   * does.
   */
  private static void reportRuns(Product product, List<SyntheticTable> tables) throws Exception {
    Random random = new Random(1);
    List<Callable<Integer>> posts = new ArrayList<>();
    int edges = 0;
    for (int number = 1; number < TABLES; number++) {
      int first = number <= DESCENDANTS ? 0 : DESCENDANTS + 1;
      int wanted = Math.min(number - first, 5 * (number + 1) - edges);
      List<SyntheticTable> inputs =
          wanted == 0
              ? List.of()
              : random.ints(first, number).distinct().limit(wanted).mapToObj(tables::get).toList();
      edges += wanted;
      SyntheticTable output = tables.get(number);
      posts.add(() -> product.post("/api/v1/lineage", event(inputs, output)).statusCode());
    }
    ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
    for (Future<Integer> status : senders.invokeAll(posts)) {
      assertThat(status.get()).isEqualTo(200);
    }
    senders.shutdown();
    when(() -> product.json("/api/v1/lineage").get("edges").asInt() == EDGES);
  }

  private static String event(List<SyntheticTable> inputs, SyntheticTable output) {
    Function<SyntheticTable, String> dataset =
        table -> "{\"namespace\": \"trino://lake\", \"name\": \"lake.db." + table.name() + "\"}";
    return """
        {"eventType": "START", "eventTime": "%s", "run": {"runId": "%s"}, "job": {"name": "build"}, "inputs": %s, "outputs": [%s]}
        """
        .formatted(
            Instant.now(),
            output.name(),
            inputs.stream().map(dataset).toList(),
            dataset.apply(output));
  }

  private static Instant when(Callable<Boolean> condition) {
    await().atMost(Duration.ofMinutes(10)).pollInterval(Duration.ofSeconds(1)).until(condition);
    return Instant.now();
  }

  private static double seconds(Instant from, Instant until) {
    return Duration.between(from, until).toMillis() / 1e3;
  }
}
