package io.bergwatch.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bergwatch.Product;
import io.bergwatch.bench.LeanRestCatalog;
import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.evidence.store.TestEvidence;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.pipeline.notify.Inbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** Three replicas, their broker, a catalog and a receiver, and the ways to harm each. */
final class Stage implements AutoCloseable {
  enum Fault {
    KILL_REPLICA,
    KILL_BROKER,
    FREEZE_REPLICA,
    WIPE_STATE,
    ADD_AND_REMOVE_REPLICA,
    CATALOG_DOWN,
    CATALOG_SLOW,
    CATALOG_THROTTLING,
    CATALOG_PARTLY_DOWN,
    SUSPEND_ALL,
    TORN_LOGS,
    TABLE_CHURN,
    RECEIVER_FAILING
  }

  private static final Duration SESSION = Duration.ofSeconds(6);

  final Inbox receiver = new Inbox();
  final Writer writer;
  final Churn churn;
  private final Path folder;
  private final Broker broker;
  private final LeanRestCatalog catalog;
  private final Path configuration;
  private final List<Product> replicas = new ArrayList<>();

  Stage(Path folder, long seed) throws IOException {
    this.folder = folder;
    broker = new Broker(folder.resolve("broker"));
    broker.start();
    writer = new Writer(folder.resolve("warehouse"), receiver, seed);
    writer.start();
    catalog = new LeanRestCatalog(writer.ledgers.stream().map(ledger -> ledger.table).toList());
    Files.createDirectories(folder.resolve("evidence"));
    churn = new Churn(folder.resolve("warehouse"), catalog);
    configuration =
        Files.writeString(
            folder.resolve("bergwatch.yaml").toAbsolutePath(),
            """
            poll-interval: 2s
            unreadable-after: 8s
            catalogs: {lake: {type: rest, uri: "%s"}, ops: {type: directory, warehouse: evidence}}
            receivers: {hook: {type: webhook, url: "%s"}}
            evidence: {catalog: ops, flush-interval: 2s}
            rules:
              - {match: "lake.**", notify: [hook]}
              - {match: "lake.db.t*", freshness: {max-age: %ds}}
            """
                .formatted(catalog.uri(), receiver.url(), Writer.MAX_AGE.toSeconds()));
    IntStream.range(0, 3).forEach(number -> replicas.add(launch("replica-" + number)));
  }

  void awaitEveryReplicaKnowsEveryTable() {
    for (Product replica : replicas) {
      replica.eventually(
          () ->
              assertThat(replica.json("/api/v1/tables").get("tables"))
                  .hasSize(writer.ledgers.size() + 2));
    }
  }

  /** The tables that each replica exports now. */
  List<String> exported() {
    return replicas.stream()
        .flatMap(replica -> replica.get("/metrics").body().lines())
        .filter(line -> line.startsWith("bergwatch_table_up{") && line.contains("table=\"t"))
        .toList();
  }

  EvidenceSettings evidence() {
    return TestEvidence.in(folder);
  }

  Cluster cluster() {
    return replicas.get(0).cluster();
  }

  /** Harms, waits, and heals; the next fault may come before the effects have passed. */
  void suffer(Fault fault, Random random) throws IOException, InterruptedException {
    Product replica = replicas.get(random.nextInt(replicas.size()));
    long moment = 500L + random.nextInt(4_000);
    long pastMaxAge = Writer.MAX_AGE.toMillis() + moment;
    switch (fault) {
      case KILL_REPLICA -> {
        replica.kill();
        Thread.sleep(moment);
        replica.start().awaitReady();
      }
      case KILL_BROKER, TORN_LOGS -> {
        broker.kill();
        if (fault == Fault.TORN_LOGS) {
          broker.tearLogs(random);
        }
        Thread.sleep(moment);
        broker.start();
        await()
            .atMost(Product.PATIENCE)
            .ignoreExceptions()
            .until(() -> cluster().inspectTopics().isEmpty());
      }
      case FREEZE_REPLICA -> {
        signal("STOP", replica.process().pid());
        Thread.sleep(Math.max(pastMaxAge, 2 * SESSION.toMillis()));
        signal("CONT", replica.process().pid());
      }
      case WIPE_STATE -> {
        replica.kill();
        Utils.delete(replica.dataDirectory().toFile());
        replica.start().awaitReady();
      }
      case ADD_AND_REMOVE_REPLICA -> {
        try (Product extra = launch("extra")) {
          extra.eventually(() -> assertThat(extra.samples("bergwatch_table_up")).isNotEmpty());
          Thread.sleep(moment);
          extra.stop();
        }
      }
      case CATALOG_DOWN -> misbehave(LeanRestCatalog.Mood.DOWN, pastMaxAge);
      case CATALOG_SLOW -> misbehave(LeanRestCatalog.Mood.SLOW, 2 * moment);
      case CATALOG_THROTTLING -> misbehave(LeanRestCatalog.Mood.THROTTLING, 2 * moment);
      case CATALOG_PARTLY_DOWN -> misbehave(LeanRestCatalog.Mood.PARTLY_DOWN, pastMaxAge);
      case SUSPEND_ALL -> suspendAll(pastMaxAge);
      case TABLE_CHURN -> churn.round(renamesHeard());
      case RECEIVER_FAILING -> {
        receiver.answer(500);
        Thread.sleep(2 * moment);
        receiver.answer(200);
      }
    }
    Thread.sleep(moment);
  }

  long renamesHeard() {
    return receiver.accepted().stream()
        .filter(request -> request.body().contains("\"new_name\""))
        .map(request -> request.json().at("/data/id").asText())
        .distinct()
        .count();
  }

  /** As when a laptop sleeps: the network goes first, then every process stands still. */
  private void suspendAll(long millis) throws IOException, InterruptedException {
    List<Long> all =
        Stream.concat(replicas.stream().map(each -> each.process().pid()), Stream.of(broker.pid()))
            .toList();
    catalog.behave(LeanRestCatalog.Mood.DOWN);
    Thread.sleep(2_000);
    for (long pid : all) {
      signal("STOP", pid);
    }
    Thread.sleep(millis);
    catalog.behave(LeanRestCatalog.Mood.WELL);
    for (long pid : all) {
      signal("CONT", pid);
    }
  }

  private void misbehave(LeanRestCatalog.Mood mood, long millis) throws InterruptedException {
    catalog.behave(mood);
    Thread.sleep(millis);
    catalog.behave(LeanRestCatalog.Mood.WELL);
  }

  private Product launch(String name) {
    return Product.in(folder.resolve(name))
        .with("KAFKA_SESSION_TIMEOUT_MS", Long.toString(SESSION.toMillis()))
        .launch(
            "serve",
            "--config",
            configuration.toString(),
            "--kafka",
            broker.bootstrap(),
            "--member-id",
            name,
            "--wait-for-kafka");
  }

  private static void signal(String name, long pid) throws IOException, InterruptedException {
    String command = "kill -" + name + " " + pid;
    assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor()).isZero();
  }

  @Override
  public void close() {
    replicas.forEach(Product::close);
    broker.close();
    catalog.close();
    receiver.close();
  }
}
