package io.bergwatch.pipeline.poll;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.manifest.ManifestCursor;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.TableState;
import io.bergwatch.source.history.CountingStorage;
import io.bergwatch.source.manifest.EventTable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ManifestReadersTest extends PollersFixture {
  private static final TableName EVENTS = TableName.parse("lake.web.events");
  private static final int MANIFESTS = 12;

  private final CountingStorage storage = new CountingStorage();
  private EventTable events;

  @BeforeEach
  void createATableWithOldEvents() throws IOException {
    Instant old = Instant.now().minus(Duration.ofDays(2));
    events = new EventTable(folder.resolve("events"), spec -> spec, Map.of(), Instant.now());
    for (int number = 0; number < MANIFESTS; number++) {
      events.append(events.row(old.plusSeconds(number), "eu"));
    }
    catalog.storage = storage;
    catalog.point(EVENTS, events.local.metadataLocation());
    configure(
        "100ms",
        "rules: [{match: lake.web.*, event-time: {column: ts, max-age: 1h}}]",
        ", concurrency: 1");
  }

  @Test
  void anUnchangedTableCostsNoFileAndAnAppendOnlyItsOwn() {
    until(() -> assertThat(steps()).containsExactly("opened late_data lake.web.events"));
    pollsPass(EVENTS, 3);
    storage.takeRequests();
    long sent = eventsOf(EVENTS);

    restart();
    pollsPass(EVENTS, 5);
    assertThat(storage.takeRequests()).isEmpty();
    assertThat(eventsOf(EVENTS)).isEqualTo(sent);

    events.append(events.row(Instant.now(), "eu"));
    catalog.point(EVENTS, events.local.metadataLocation());
    until(() -> assertThat(condition(EVENTS)).isEqualTo(TableState.FRESH));
    assertThat(storage.takeRequests()).filteredOn(request -> request.endsWith(".avro")).hasSize(2);
  }

  @Test
  void aTableWithNoSuchRuleHasNoManifestRead() {
    catalog.drop(EVENTS);
    TableName orders = catalog.create("orders");

    pollsPass(orders, 5);

    assertThat(storage.takeRequests()).isNotEmpty().noneMatch(request -> request.endsWith(".avro"));
  }

  @Test
  void aSlowFirstReadHoldsUpNoOtherTableAndGoesOnAfterARestart() {
    AtomicInteger opened = new AtomicInteger();
    CountDownLatch hang = new CountDownLatch(1);
    storage.beforeOpen =
        location -> {
          if (location.endsWith("-m0.avro")) {
            // Each manifest uses up the time of a part, and the fifth never answers.
            skippedMillis.addAndGet(6_000);
            if (opened.incrementAndGet() == 5) {
              Uncheck.run(() -> awaitInterrupt(hang));
            }
          }
        };
    TableName orders = catalog.create("orders");
    until(
        () ->
            assertThat(pipeline.status(EVENTS).manifests())
                .extracting(ManifestCursor::progress)
                .isEqualTo(4));
    assertThat(condition(EVENTS)).isEqualTo(TableState.UNKNOWN);

    catalog.change(orders, table -> table.updateSchema(schema -> schema.deleteColumn("customer")));
    until(() -> assertThat(steps()).containsExactly("opened schema_drift lake.sales.orders"));
    restart();

    until(() -> assertThat(steps()).contains("opened late_data lake.web.events"));
    assertThat(storage.takeRequests())
        .filteredOn(request -> request.endsWith("-m0.avro"))
        .hasSize(MANIFESTS)
        .doesNotHaveDuplicates();
  }

  @Test
  void manifestsThatAreDeniedLeaveTheTableReadableAndAreTriedAgain() {
    storage.fail(".avro", Reason.DENIED);
    until(
        () ->
            assertThat(pipeline.status(EVENTS).manifests())
                .extracting(ManifestCursor::stage)
                .isEqualTo(ManifestCursor.Stage.FAILED));
    assertThat(condition(EVENTS)).isEqualTo(TableState.UNKNOWN);
    storage.takeRequests();
    pollsPass(EVENTS, 5);
    assertThat(storage.takeRequests()).isEmpty();

    storage.recover();
    stayAwakeFor(Duration.ofSeconds(20));

    until(() -> assertThat(steps()).containsExactly("opened late_data lake.web.events"));
  }

  private static void awaitInterrupt(CountDownLatch never) throws IOException {
    try {
      never.await();
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }
}
