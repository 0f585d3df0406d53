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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
  void listedTablesOfOtherFormatsAreAskedForOnceAnHourAndRaiseNothing() {
    catalog.otherFormat = table -> !table.name().equals("orders");
    List<TableName> others = create(12);
    TableName orders = catalog.create("orders");
    pollsPass(orders, 8);

    assertThat(others).allMatch(table -> catalog.lookupsOf(table) == 1 && eventsOf(table) == 0);
    assertThat(model.catalog("lake").orElseThrow().outage()).isEmpty();

    catalog.otherFormat = orders::equals;
    skippedMillis.addAndGet(Duration.ofMinutes(61).toMillis());

    until(() -> assertThat(others).allMatch(table -> condition(table).equals(TableState.MEASURED)));
    until(() -> assertThat(pipeline.status(orders).failure()).isNotNull());
    assertThat(pipeline.status(orders).failure().problem().message())
        .contains("no longer an Iceberg table");
  }

  @Test
  void anOutageIsOneIncidentWhichNoRestartResolvesAndMakesNoTableStale() throws IOException {
    configure("100ms", "rules: [{match: 'lake.**', freshness: {max-age: 1h}, notify: [hook]}]");
    List<TableName> tables = create(12);
    until(() -> assertThat(tables).allMatch(table -> condition(table).equals(TableState.FRESH)));

    catalog.failure = table -> Reason.UNREACHABLE;
    pollsPass(tables.get(0), 2);
    skippedMillis.addAndGet(Duration.ofHours(2).toMillis());
    stayAwakeFor(Duration.ofMinutes(6));
    until(() -> assertThat(steps()).containsExactly("opened catalog_unreachable lake"));
    restart();
    tables.forEach(table -> pollsPass(table, 1));

    assertThat(steps()).containsExactly("opened catalog_unreachable lake");
    assertThat(model.openIncidents().get(0).receivers()).containsExactly("hook");
    assertThat(tables).allMatch(table -> condition(table).equals(TableState.UNREADABLE));

    tables.forEach(table -> catalog.change(table, it -> it.at(clock.instant()).append(1)));
    catalog.failure = table -> null;
    until(() -> assertThat(tables).allMatch(table -> condition(table).equals(TableState.FRESH)));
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
    stayAwakeFor(Duration.ofMinutes(6));

    until(() -> assertThat(steps()).containsExactly("opened unreadable " + denied));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 100})
  void aCatalogThatListsButThrottlesEveryLoadIsOneIncidentAndNothingIsGreen(int count)
      throws IOException {
    configure("100ms", "unreadable-after: 1s");
    List<TableName> tables = create(count);
    until(() -> assertThat(tables).allMatch(table -> condition(table).equals(TableState.MEASURED)));

    // The rate limiter would make this take minutes.
    catalog.gate = () -> {};
    catalog.failure = table -> Reason.THROTTLED;
    until(() -> assertThat(steps()).isNotEmpty());
    int listings = catalog.listings.get();
    until(() -> assertThat(catalog.listings.get()).isGreaterThan(listings + 15));

    assertThat(steps()).containsExactly("opened catalog_unreachable lake");
    assertThat(tables).allMatch(table -> condition(table).equals(TableState.UNREADABLE));
  }

  @ParameterizedTest
  @CsvSource({"false, UNREACHABLE", "true, UNREACHABLE", "false, DENIED", "true, DENIED"})
  void timeWithoutPollsIsNoOutage(boolean stopped, Reason reason) {
    List<TableName> tables = create(2);
    tables.forEach(table -> pollsPass(table, 2));
    catalog.failure = table -> reason;
    until(() -> assertThat(tables).allMatch(table -> pipeline.status(table).failure() != null));
    tables.forEach(table -> pollsPass(table, 2));

    skippedMillis.addAndGet(Duration.ofHours(8).toMillis());
    if (stopped) {
      restart();
    }
    // The network is not back yet when it wakes.
    tables.forEach(table -> pollsPass(table, 3));
    catalog.failure = table -> null;
    until(() -> assertThat(tables).allMatch(table -> condition(table).equals(TableState.MEASURED)));

    assertThat(steps()).isEmpty();
  }

  @Test
  void anOutageIsFoundBetweenThePollsOfALongInterval() throws IOException {
    configure("3650d", "unreadable-after: 1s");
    create(3);
    until(() -> assertThat(model.tables()).hasSize(3));

    catalog.listingFailure = Reason.UNREACHABLE;
    catalog.failure = table -> Reason.UNREACHABLE;
    until(() -> assertThat(steps()).containsExactly("opened catalog_unreachable lake"));
    catalog.listingFailure = null;
    catalog.failure = table -> null;

    until(() -> assertThat(model.openIncidents()).isEmpty());
    until(() -> assertThat(model.tables()).allMatch(table -> table.failure() == null));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPollThatThrowsIsMadeAgain(boolean batched) {
    catalog.batched = batched;
    AtomicInteger thrown = new AtomicInteger();
    kafka =
        event -> {
          if (event instanceof Event.Polled && thrown.incrementAndGet() <= 4) {
            throw new IllegalStateException("a bug");
          }
          return deliver(event);
        };
    create(3);

    until(() -> assertThat(model.tables()).hasSize(3));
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
  void aLostEventLeavesItsTableUnobservedAndIsSentAgain() {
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
                clock,
                new Uptime()),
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

  /** Moves the clock on in steps too short to count as a suspension. */
  private void stayAwakeFor(Duration span) {
    for (long seconds = 0; seconds < span.toSeconds(); seconds += 5) {
      skippedMillis.addAndGet(5_000);
      pollers.tick(configuration);
      if (seconds % 120 == 0) {
        // Lets the polls catch up, or the tables would count as unobserved.
        until(() -> assertThat(model.catalog("lake").orElseThrow().overdueSince()).isNull());
      }
    }
  }

  private void pollsPass(TableName table, int count) {
    int before = catalog.lookupsOf(table);
    until(() -> assertThat(catalog.lookupsOf(table)).isGreaterThan(before + count));
  }

  private TableState condition(TableName table) {
    return model.viewAt(clock.instant()).state(pipeline.status(table));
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
                    each.incident().kind().code(),
                    each.incident().subject()))
        .toList();
  }
}
