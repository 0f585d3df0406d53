package io.bergwatch.pipeline.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.config.TestConfiguration;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.table.TableName;
import io.bergwatch.pipeline.poll.OnePoll;
import io.bergwatch.source.ScriptedCatalog;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MonitorProcessorTest {
  private static final long NOW = 1_000_000;

  private final TestPipeline pipeline = new TestPipeline();
  private final MockProcessorContext<String, byte[]> context = new MockProcessorContext<>();
  private final MonitorProcessor processor =
      new MonitorProcessor(new MonitorProcessor.Counters(new SimpleMeterRegistry()));
  private ScriptedCatalog catalog;
  private TableName orders;

  @BeforeEach
  void start(@TempDir Path folder) {
    KeyValueStore<String, byte[]> store =
        Stores.keyValueStoreBuilder(
                Stores.inMemoryKeyValueStore(MonitorTopology.STORE),
                Serdes.String(),
                Serdes.ByteArray())
            .withLoggingDisabled()
            .build();
    store.init(context.getStateStoreContext(), store);
    context.addStateStore(store);
    context.setCurrentSystemTimeMs(NOW);
    processor.init(context);
    catalog = new ScriptedCatalog(folder);
    orders = catalog.create("orders");
    commitsAtOnce(poll(), 0);
  }

  @AfterEach
  void close() {
    pipeline.close();
  }

  @Test
  void commitsARefreshAndAnIncidentAtOnceButNotAnAppend() {
    assertThat(commitsAtOnce(new Event.RefreshRequested(orders, Instant.now()), 5)).isTrue();

    catalog.change(orders, table -> table.append(5));
    assertThat(commitsAtOnce(poll(), 5)).isFalse();

    catalog.change(orders, table -> table.updateSchema(schema -> schema.deleteColumn("customer")));
    assertThat(commitsAtOnce(poll(), 5)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(longs = {5_000, -5_000})
  void commitsNothingAtOnceWhileBehindOrIfTheSendersClockIsAhead(long ageMillis) {
    assertThat(commitsAtOnce(new Event.RefreshRequested(orders, Instant.now()), ageMillis))
        .isFalse();
  }

  private Event poll() {
    return OnePoll.of(
            catalog, orders, TestConfiguration.DEFAULT_POLICY, pipeline.model(), Instant.now())
        .orElseThrow();
  }

  /** The pipeline gets the event too, so that the next poll starts from its status. */
  private boolean commitsAtOnce(Event event, long ageMillis) {
    pipeline.send(event);
    context.resetCommit();
    processor.process(
        new Record<>(event.key(), StoredFormats.EVENT.encode(event), NOW - ageMillis));
    return context.committed();
  }
}
