package io.bergwatch.pipeline.poll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bergwatch.config.Configuration;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.config.Flags;
import io.bergwatch.config.TypeValidators;
import io.bergwatch.kafka.ShardLease;
import io.bergwatch.kafka.Topic;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.table.TableName;
import io.bergwatch.pipeline.topology.TestPipeline;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.TableState;
import io.bergwatch.query.lineage.Lineage;
import io.bergwatch.source.ScriptedCatalog;
import io.bergwatch.support.text.Text;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Real pollers on their threads, and the real topology, over a catalog that a test scripts. */
abstract class PollersFixture {
  @TempDir Path folder;

  final TestPipeline pipeline = new TestPipeline();
  final ReadModel model = pipeline.model();
  final ShardLease lease = new ShardLease(pipeline.cluster());
  final AtomicLong skippedMillis = new AtomicLong();
  final Clock clock =
      ((InstantSource) () -> Instant.now().plusMillis(skippedMillis.get()))
          .withZone(ZoneOffset.UTC);
  volatile Function<Event, CompletableFuture<Void>> kafka = this::deliver;
  ScriptedCatalog catalog;
  Configuration configuration;
  Pollers pollers;

  @BeforeEach
  void prepare() throws IOException {
    catalog = new ScriptedCatalog(folder);
    lease.hold(Set.of(0, 1));
    configure("100ms", "");
    restart();
  }

  @AfterEach
  void stop() {
    pollers.close();
  }

  void restart() {
    if (pollers != null) {
      pollers.close();
    }
    pollers =
        new Pollers(
            new PollerContext(
                pipeline.cluster(),
                model,
                pipeline.storedDetails(),
                new Lineage(model),
                event -> kafka.apply(event),
                new SimpleMeterRegistry(),
                clock,
                new Uptime()),
            lease,
            (settings, gate) -> {
              catalog.gate = gate;
              return catalog;
            });
  }

  void configure(String interval, String rules) throws IOException {
    configure(interval, rules, "");
  }

  void configure(String interval, String rules, String catalogKeys) throws IOException {
    String yaml =
        """
        poll-interval: %s
        catalogs: {%s: {type: scripted, requests-per-second: 1000, list-interval: 100ms%s}}
        receivers: {hook: {type: webhook, url: "http://127.0.0.1:1"}}
        %s
        """
            .formatted(interval, catalog.name, catalogKeys, rules);
    configuration =
        ConfigurationSource.open(
                Files.writeString(folder.resolve("bergwatch.yaml"), yaml),
                Flags.NONE,
                new TypeValidators(Set.of("scripted"), any -> {}, Set.of("webhook"), any -> {}))
            .current();
  }

  CompletableFuture<Void> deliver(Event event) {
    pipeline.send(event);
    return done();
  }

  static CompletableFuture<Void> done() {
    return CompletableFuture.completedFuture(null);
  }

  List<TableName> create(int count) {
    return IntStream.range(0, count).mapToObj(number -> catalog.create("t" + number)).toList();
  }

  void until(ThrowingRunnable assertions) {
    await()
        .atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofMillis(20))
        .ignoreException(NoSuchElementException.class)
        .untilAsserted(
            () -> {
              pollers.tick(configuration);
              assertions.run();
            });
  }

  /** Moves the clock on in steps too short to count as a suspension. */
  void stayAwakeFor(Duration span) {
    for (long seconds = 0; seconds < span.toSeconds(); seconds += 5) {
      skippedMillis.addAndGet(5_000);
      pollers.tick(configuration);
      if (seconds % 120 == 0) {
        // Lets the polls catch up, or the tables would count as unobserved.
        until(() -> assertThat(model.catalog("lake").orElseThrow().overdueSince()).isNull());
      }
    }
  }

  void pollsPass(TableName table, int count) {
    int before = catalog.lookupsOf(table);
    until(() -> assertThat(catalog.lookupsOf(table)).isGreaterThan(before + count));
  }

  TableState condition(TableName table) {
    return model.viewAt(clock.instant()).state(pipeline.status(table));
  }

  long eventsOf(TableName table) {
    return pipeline.records(Topic.EVENTS).stream()
        .filter(record -> record.key.equals(table.toString()))
        .count();
  }

  List<String> steps() {
    return pipeline.transitions().stream()
        .map(
            each ->
                String.join(
                    " ",
                    Text.code(each.step()),
                    each.incident().kind().code(),
                    each.incident().subject()))
        .toList();
  }
}
