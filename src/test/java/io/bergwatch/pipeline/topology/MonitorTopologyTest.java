package io.bergwatch.pipeline.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bergwatch.Golden;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.KafkaSettings;
import io.bergwatch.kafka.LaterFormatException;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.Topic;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.pipeline.poll.OnePoll;
import io.bergwatch.source.ScriptedCatalog;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MonitorTopologyTest {
  @TempDir Path folder;

  private final TestPipeline pipeline = new TestPipeline();
  private ScriptedCatalog catalog;
  private TableName orders;

  @BeforeEach
  void createTable() {
    catalog = new ScriptedCatalog(folder);
    orders = catalog.create("orders");
  }

  @AfterEach
  void close() {
    pipeline.close();
  }

  @Test
  void keepsItsShape() {
    Golden.assertMatches(
        "topology.txt",
        MonitorTopology.build(pipeline.cluster(), new SimpleMeterRegistry()).describe().toString());
  }

  @Test
  void runsExactlyOnceWhateverTheClientSettingsSay() {
    Map<String, String> client =
        Map.of("bootstrap.servers", "127.0.0.1:1", "processing.guarantee", "at_least_once");
    StreamsConfig settings =
        new StreamsConfig(
            TopologyRunner.settings(new Cluster(new KafkaSettings(client, "b", "one", 2)), folder));

    assertThat(settings.getString("processing.guarantee")).isEqualTo("exactly_once_v2");
    assertThat(settings.getMainConsumerConfigs("b.topology", "c", 1))
        .containsEntry("isolation.level", "read_committed")
        .containsEntry("group.instance.id", "one-1");
  }

  @Test
  void aDuplicateAndALateEventOfAFormerOwnerChangeNothing() {
    Event late = look();
    catalog.change(orders, table -> table.append(5));
    Event current = look();

    List.of(current, current, late).forEach(pipeline::send);

    assertThat(pipeline.changes()).hasSize(2);
    assertThat(pipeline.status(orders).revision()).isEqualTo(1);
    assertThat(pipeline.events("ignored")).isEqualTo(2);
  }

  @Test
  void malformedRecordsAreCountedAndSkipped() {
    byte[] sound = StoredFormats.EVENT.encode(look());
    List<String> values = List.of("", "not json", "[]", "{\"v\":1,\"type\":\"read\"}", "\u001f?");

    values.forEach(value -> pipeline.send(orders.toString(), value.getBytes(UTF_8)));
    pipeline.send(orders.toString(), null);
    pipeline.send("lake.sales.another", sound);
    pipeline.send(null, sound);

    pipeline.send(orders.toString(), sound);

    assertThat(pipeline.events("malformed")).isEqualTo(values.size() + 3);
    assertThat(pipeline.changes()).hasSize(1);
  }

  @Test
  void aReadOnWhichTheRulesFailMakesItsTableUnreadable() {
    pipeline.send(new Event.Read(look().poll(), null, false));

    assertThat(pipeline.events("failed")).isEqualTo(1);
    assertThat(pipeline.status(orders).failure().problem().code()).isEqualTo(Reason.INTERNAL);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"v\":99,\"type\":\"read\"}", "{\"v\":1,\"type\":\"unheard_of\"}"})
  void anEventOfALaterReleaseStopsTheTopologyAndIsNotSkipped(String event) {
    assertThatThrownBy(() -> pipeline.send(orders.toString(), event.getBytes(UTF_8)))
        .hasRootCauseInstanceOf(LaterFormatException.class);
  }

  @Test
  void aStateOfALaterReleaseStopsTheTopologyAndIsNotOverwritten() {
    byte[] later = "{\"v\":99}".getBytes(UTF_8);
    pipeline.store().put(orders.toString(), later);

    assertThatThrownBy(() -> pipeline.send(look()))
        .hasRootCauseInstanceOf(LaterFormatException.class);
    assertThat(pipeline.store().get(orders.toString())).isEqualTo(later);
  }

  @Test
  void aLostStatusIsPublishedAgain() {
    pipeline.send(look());
    TableStatus status = pipeline.status(orders);
    pipeline.model().put(orders.toString(), null);

    pipeline.send(look());

    assertThat(pipeline.status(orders)).isEqualTo(status);
    assertThat(pipeline.changes()).hasSize(1);
  }

  @Test
  void aTableWhoseStateIsLostStartsAfresh() {
    pipeline.send(look());
    pipeline.store().delete(orders.toString());
    catalog.change(orders, table -> table.append(5));

    pipeline.send(look());
    pipeline.send(look());

    assertThat(pipeline.details(orders).commits()).hasSize(2);
  }

  @Test
  void detailsAreWrittenOnlyWhenTheyChange() {
    pipeline.send(look());
    pipeline.send(new Event.RefreshRequested(orders, Instant.now()));

    assertThat(pipeline.records(Topic.STATUS)).hasSize(2);
    assertThat(pipeline.records(Topic.DETAILS)).hasSize(1);
  }

  @Test
  void aBusyTableIsStoredInLayersUnlessTheFirstReleaseRunsAndLeavesNoneBehind() {
    pipeline.send(look());
    appendAndPoll(poll -> poll);
    assertThat(storedKeys()).hasSize(3);
    assertThat(pipeline.details(orders).commits()).hasSize(2);

    appendAndPoll(poll -> poll.withBesideFirstRelease(true));
    assertThat(storedKeys()).containsExactly(orders.toString());
    assertThat(
            StoredFormats.STATE.decode(pipeline.store().get(orders.toString())).details().commits())
        .hasSize(3);

    appendAndPoll(poll -> poll);
    pipeline.send(new Event.Unwatched(orders.toString(), Instant.now()));
    assertThat(storedKeys()).isEmpty();
    Map<String, Boolean> deleted = new HashMap<>();
    pipeline
        .records(Topic.DETAILS)
        .forEach(record -> deleted.put(record.key, record.value == null));
    assertThat(deleted).hasSize(3).doesNotContainValue(false);
  }

  private void appendAndPoll(UnaryOperator<Poll> circumstances) {
    catalog.change(orders, table -> table.append(5));
    Event.Read read = (Event.Read) look();
    pipeline.send(new Event.Read(circumstances.apply(read.poll()), read.observation(), false));
  }

  private List<String> storedKeys() {
    List<String> keys = new ArrayList<>();
    try (KeyValueIterator<String, byte[]> all = pipeline.store().all()) {
      all.forEachRemaining(entry -> keys.add(entry.key));
    }
    return keys;
  }

  private Event.Polled look() {
    return OnePoll.of(
            catalog, orders, TestConfiguration.DEFAULT_POLICY, pipeline.model(), Instant.now())
        .orElseThrow();
  }
}
