package io.bergwatch.pipeline.poll;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.TableState;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Over a catalog that misbehaves. */
class PollersTest extends PollersFixture {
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
  void onlyADirectReadProvesADrop() throws IOException {
    configure("100ms", "rules: [{match: '**', dropped: {after: 0s, min-lifetime: 0s}}]");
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
  void aRefreshThatCameWhileNoReplicaPolledIsMadeByTheNextOwner() throws IOException {
    configure("3650d", "");
    TableName orders = catalog.create("orders");
    until(() -> assertThat(pipeline.changes()).hasSize(1));
    restart();
    catalog.change(orders, it -> it.append(1));

    pipeline.send(new Event.RefreshRequested(orders, clock.instant().plusMillis(5)));

    until(() -> assertThat(pipeline.changes()).hasSize(2));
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
}
