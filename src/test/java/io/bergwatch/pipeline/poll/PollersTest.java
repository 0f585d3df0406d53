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
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.pipeline.topology.TestPipeline;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.TableState;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real pollers on their threads, and the real topology, over a catalog that misbehaves. */
class PollersTest {
  @TempDir Path folder;

  private final TestPipeline pipeline = new TestPipeline();
  private final ReadModel model = pipeline.model();
  private final ShardLease lease = new ShardLease(pipeline.cluster());
  private final AtomicLong skippedMillis = new AtomicLong();
  private final Clock clock =
      ((InstantSource) () -> Instant.now().plusMillis(skippedMillis.get()))
          .withZone(ZoneOffset.UTC);
  private volatile Function<Event, CompletableFuture<Void>> kafka = this::deliver;
  private ScriptedCatalog catalog;
  private Configuration configuration;
  private Pollers pollers;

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

  @Test
  void anUnchangedTableSendsNothing() {
    TableName orders = catalog.create("orders");

    pollsPass(orders, 6);

    assertThat(eventsOf(orders)).isEqualTo(1);
    assertThat(condition(orders)).isEqualTo(TableState.MEASURED);
  }

  @Test
  void anOutageIsOneIncidentWhichNoRestartResolvesAndMakesNoTableStale() throws IOException {
    configure("100ms", "rules: [{match: 'lake.**', freshness: {max-age: 1h}, notify: [hook]}]");
    List<TableName> tables = create(12);
    until(() -> assertThat(tables).allMatch(table -> condition(table) == TableState.FRESH));

    catalog.failure = table -> Reason.UNREACHABLE;
    pollsPass(tables.get(0), 2);
    skippedMillis.addAndGet(Duration.ofHours(2).toMillis());
    until(() -> assertThat(steps()).containsExactly("opened catalog_unreachable lake"));
    restart();
    tables.forEach(table -> pollsPass(table, 1));

    assertThat(steps()).containsExactly("opened catalog_unreachable lake");
    assertThat(model.openIncidents().get(0).receivers()).containsExactly("hook");
    assertThat(tables).allMatch(table -> condition(table) == TableState.UNREADABLE);

    tables.forEach(table -> catalog.change(table, it -> it.at(clock.instant()).append(1)));
    catalog.failure = table -> null;
    until(() -> assertThat(tables).allMatch(table -> condition(table) == TableState.FRESH));
    until(() -> assertThat(model.openIncidents()).isEmpty());
    assertThat(steps()).hasSize(2);
  }

  @Test
  void oneDeniedTableIsUnreadableAndIsReportedOnceHoweverItsMessageVaries() {
    List<TableName> tables = create(4);
    TableName denied = tables.get(0);
    pollsPass(denied, 2);

    catalog.failure = table -> table.equals(denied) ? Reason.DENIED : null;
    pollsPass(denied, 5);
    assertThat(eventsOf(denied)).isEqualTo(2);
    skippedMillis.addAndGet(Duration.ofMinutes(6).toMillis());

    until(() -> assertThat(steps()).containsExactly("opened unreadable " + denied));
  }

  @Test
  void onlyADirectReadProvesADrop() {
    List<TableName> tables = create(2);
    tables.forEach(table -> pollsPass(table, 2));

    catalog.listed = table -> false;
    pollsPass(tables.get(0), 5);
    assertThat(steps()).isEmpty();

    catalog.drop(tables.get(0));
    until(() -> assertThat(steps()).containsExactly("opened dropped " + tables.get(0)));
  }

  @Test
  void aTableThatIsNoLongerCoveredIsForgottenAndItsIncidentResolved() throws IOException {
    TableName orders = catalog.create("orders");
    pollsPass(orders, 2);
    catalog.change(orders, it -> it.updateSchema(schema -> schema.deleteColumn("customer")));
    until(() -> assertThat(model.openIncidents()).hasSize(1));

    catalog.listed = table -> false;
    configure("100ms", "", ", exclude: [lake.sales.orders]");

    until(() -> assertThat(model.tables()).isEmpty());
    assertThat(pipeline.transitions().get(1).incident().resolution())
        .isEqualTo(Incident.Resolution.UNWATCHED);
  }

  @Test
  void throttlingPutsPollsOffAndFailsNoTable() {
    TableName orders = catalog.create("orders");
    pollsPass(orders, 2);

    catalog.failure = table -> Reason.THROTTLED;
    pollsPass(orders, 2);
    catalog.failure = table -> null;
    catalog.change(orders, it -> it.append(1));

    until(() -> assertThat(pipeline.changes()).hasSize(2));
    assertThat(eventsOf(orders)).isEqualTo(2);
  }

  @Test
  void aTableWhoseFilesHangHoldsUpNoOtherOfItsBatch() {
    catalog.batched = true;
    List<TableName> tables = create(3);
    CompletableFuture<Void> released = new CompletableFuture<>();
    catalog.beforeStorage = table -> (table.equals(tables.get(0)) ? released : done()).join();

    pollsPass(tables.get(1), 3);
    assertThat(model.tables()).hasSize(2);

    released.complete(null);
    until(() -> assertThat(model.tables()).hasSize(3));
  }

  @Test
  void aRefreshBringsAPollForward() throws IOException {
    configure("3650d", "");
    TableName orders = catalog.create("orders");
    until(() -> assertThat(pipeline.changes()).hasSize(1));
    catalog.change(orders, it -> it.append(1));

    pipeline.send(new Event.RefreshRequested(orders, clock.instant()));

    until(() -> assertThat(pipeline.changes()).hasSize(2));
    assertThat(catalog.lookupsOf(orders)).isEqualTo(2);
  }

  @Test
  void aReplicaPollsOnlyItsOwnShards() {
    List<TableName> tables = create(8);
    lease.hold(Set.of(1));
    List<TableName> own = tables.stream().filter(table -> lease.owns(table.toString())).toList();
    assertThat(own).hasSizeBetween(1, 7);

    own.forEach(table -> pollsPass(table, 2));

    assertThat(tables).filteredOn(table -> catalog.lookupsOf(table) > 0).isEqualTo(own);
  }

  @Test
  void aReportThatGoesNowhereLeavesItsTableUnobservedAndIsSentAgain() {
    TableName orders = catalog.create("orders");
    pollsPass(orders, 2);
    AtomicInteger swallowed = new AtomicInteger();
    kafka =
        event -> {
          swallowed.addAndGet(event instanceof Event.Polled ? 1 : 0);
          return event instanceof Event.Polled ? done() : deliver(event);
        };
    catalog.change(orders, it -> it.append(1));
    until(() -> assertThat(swallowed).hasValue(1));

    skippedMillis.addAndGet(60_000);
    until(() -> assertThat(model.catalog("lake").orElseThrow().overdueSince()).isNotNull());
    assertThat(condition(orders)).isEqualTo(TableState.UNOBSERVED);

    kafka = this::deliver;
    skippedMillis.addAndGet(120_000);
    until(() -> assertThat(condition(orders)).isEqualTo(TableState.MEASURED));
    assertThat(pipeline.changes()).hasSize(2);
  }

  private void restart() {
    if (pollers != null) {
      pollers.close();
    }
    pollers =
        new Pollers(
            new PollerContext(
                pipeline.cluster(),
                model,
                event -> kafka.apply(event),
                new SimpleMeterRegistry(),
                clock),
            lease,
            (settings, gate) -> {
              catalog.gate = gate;
              return catalog;
            });
  }

  private void configure(String interval, String rules) throws IOException {
    configure(interval, rules, "");
  }

  private void configure(String interval, String rules, String catalogKeys) throws IOException {
    String yaml =
        """
        poll-interval: %s
        catalogs: {lake: {type: scripted, requests-per-second: 1000, list-interval: 100ms%s}}
        receivers: {hook: {type: webhook, url: "http://127.0.0.1:1"}}
        %s
        """
            .formatted(interval, catalogKeys, rules);
    configuration =
        ConfigurationSource.open(
                Files.writeString(folder.resolve("bergwatch.yaml"), yaml),
                Flags.NONE,
                new TypeValidators(Set.of("scripted"), any -> {}, Set.of("webhook"), any -> {}))
            .current();
  }

  private CompletableFuture<Void> deliver(Event event) {
    pipeline.send(event);
    return done();
  }

  private static CompletableFuture<Void> done() {
    return CompletableFuture.completedFuture(null);
  }

  private List<TableName> create(int count) {
    return IntStream.range(0, count).mapToObj(number -> catalog.create("t" + number)).toList();
  }

  private void until(ThrowingRunnable assertions) {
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

  private void pollsPass(TableName table, int count) {
    int before = catalog.lookupsOf(table);
    until(() -> assertThat(catalog.lookupsOf(table)).isGreaterThan(before + count));
  }

  private TableState condition(TableName table) {
    return model.viewAt(clock.instant()).condition(pipeline.status(table));
  }

  private long eventsOf(TableName table) {
    return pipeline.records(Topic.EVENTS).stream()
        .filter(record -> record.key.equals(table.toString()))
        .count();
  }

  private List<String> steps() {
    return pipeline.transitions().stream()
        .map(
            each ->
                String.join(
                    " ",
                    Text.code(each.step()),
                    Text.code(each.incident().kind()),
                    each.incident().subject()))
        .toList();
  }
}
