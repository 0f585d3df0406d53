package io.bergwatch.web.metrics;

import static io.bergwatch.web.metrics.SampleLake.NOW;
import static io.bergwatch.web.metrics.SampleLake.ago;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Golden;
import io.bergwatch.config.MetricsSettings;
import io.bergwatch.kafka.ShardLease;
import io.bergwatch.model.event.Outage;
import io.bergwatch.model.incident.Action;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.model.table.TableSize;
import io.bergwatch.pipeline.evidence.EvidenceStatus;
import io.bergwatch.pipeline.notify.ReceiverStatus;
import io.bergwatch.query.ReadModel;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExporterTest {
  private static final Set<Integer> ALL_SHARDS = Set.of(0, 1, 2, 3);
  private static final String ORDERS =
      "{catalog=\"lake\",table_namespace=\"sales\",table=\"orders\"}";

  private final SampleLake lake = new SampleLake();
  private MetricsSettings settings = MetricsSettings.DEFAULT;
  private List<ReceiverStatus> receivers = List.of();
  private EvidenceStatus evidence;

  @Test
  void namesAndValuesArePinned() {
    lake.read("lake.sales.orders", ago(10));
    lake.read("lake.sales.refunds", ago(90));
    lake.read("lake.sales.refunds", ago(90), SampleLake.FOOTPRINT, null, "id");
    lake.readBehind("lake.delta.clicks", 20);
    lake.heartbeat("lake", null);
    lake.heartbeat(
        "archive",
        new Outage(new Problem(Reason.TIMEOUT, "slow"), ago(10).at(), Duration.ofHours(1), false));
    receivers =
        List.of(
            new ReceiverStatus("chat", "slack", true, 3, ago(2).at(), 40, 1, 5, NOW, "HTTP 503"),
            new ReceiverStatus("hook", "webhook", false, 0, null, 7, 0, 0, null, null));

    evidence =
        new EvidenceStatus(
            12, NOW, null, Map.of("lake.sales.orders", -0.25, "lake.no.longer", 1.0));
    Golden.assertMatches("metrics.txt", scrape(ALL_SHARDS, NOW.plusMillis(1_250)));
  }

  @Test
  void anUnreadableTableKeepsItsVerdictsAndLosesItsMeasures() {
    lake.read("lake.sales.orders", ago(90));
    lake.fail("lake.sales.orders");

    assertThat(samples(NOW))
        .filteredOn(line -> line.contains(ORDERS))
        .containsExactly(
            "bergwatch_table_up" + ORDERS + " 0",
            "bergwatch_table_stale" + ORDERS + " 1",
            "bergwatch_schema_drift_breaking" + ORDERS + " 0");
  }

  @Test
  void anUnobservedTableIsDownAndDoesNotGoStaleByTheClock() {
    lake.read("lake.sales.orders", ago(10));
    lake.heartbeat("lake", null);

    List<String> samples = samples(NOW.plus(Duration.ofHours(2)));

    assertThat(samples)
        .filteredOn(line -> line.contains(ORDERS))
        .containsExactly(
            "bergwatch_table_up" + ORDERS + " 0",
            "bergwatch_table_stale" + ORDERS + " 0",
            "bergwatch_schema_drift_breaking" + ORDERS + " 0");
    assertThat(samples)
        .contains(
            "bergwatch_tables{catalog=\"lake\",table_namespace=\"sales\",state=\"unobserved\"} 1",
            "bergwatch_catalog_overdue_tables{catalog=\"lake\"} 8")
        .noneMatch(line -> line.startsWith("bergwatch_catalog_up"));
  }

  @Test
  void aTableThatWasNeverReadHasNoVerdict() {
    lake.fail("lake.sales.orders");

    assertThat(samples(NOW))
        .filteredOn(line -> line.contains(ORDERS))
        .containsExactly("bergwatch_table_up" + ORDERS + " 0");
  }

  @Test
  void anUpperBoundShowsOnlyOnceItProvesTheTableStale() {
    lake.read("lake.sales.orders", new LastChange(LastChange.Bound.AT_MOST, ago(10).at()));
    assertThat(samples(NOW))
        .noneMatch(line -> line.matches("bergwatch_(table_stale|freshness|last_).*"));

    lake.read("lake.sales.orders", new LastChange(LastChange.Bound.AT_MOST, ago(90).at()));
    assertThat(samples(NOW))
        .contains(
            "bergwatch_table_stale" + ORDERS + " 1",
            "bergwatch_freshness_lag_seconds" + ORDERS + " 5400.000")
        .noneMatch(line -> line.startsWith("bergwatch_last_"));
  }

  @Test
  void totalsThatTheWriterDidNotKeepHaveNoSample() {
    lake.read(
        "lake.sales.orders",
        ago(1),
        new TableSize(900, 0, null, null, null, null, null),
        null,
        "id");

    assertThat(samples(NOW))
        .contains("bergwatch_table_snapshots" + ORDERS + " 0")
        .noneMatch(line -> line.matches("bergwatch_table_(records|data|delete|size|oldest).*"));
  }

  @Test
  void aDroppedTableLeavesOnlyItsIncident() {
    lake.read("lake.sales.orders", ago(10));
    lake.drop("lake.sales.orders");

    assertThat(samples(NOW))
        .filteredOn(line -> line.contains("orders"))
        .singleElement()
        .asString()
        .startsWith("bergwatch_incident_open")
        .contains("kind=\"dropped\"");
  }

  @Test
  void anIncidentShowsWhatOperatorsDidAndItsSnoozeExpiresWithoutAnEvent() {
    lake.read("lake.sales.orders", ago(90));
    lake.act("lake.sales.orders", Action.Kind.ACKNOWLEDGE, null);
    lake.act("lake.sales.orders", Action.Kind.SNOOZE, NOW.plusSeconds(10));

    assertThat(scrape(ALL_SHARDS, NOW)).contains("team=\"data\",state=\"snoozed\"} 1");
    assertThat(scrape(ALL_SHARDS, NOW.plusSeconds(11))).contains("state=\"acknowledged\"} 1");
  }

  @Test
  void theFilterAndTheCapHideNoIncidentAndNoCount() {
    Stream.of("lake.a.one", "lake.b.one", "lake.b.two", "lake.b.zero", "lake.c.one")
        .forEach(table -> lake.read(table, ago(90)));
    settings = new MetricsSettings(List.of(), List.of(TablePattern.parse("lake.a.*")), 1);

    List<String> samples = samples(NOW);

    assertThat(samples)
        .filteredOn(line -> line.startsWith("bergwatch_table_up"))
        .containsExactly(
            "bergwatch_table_up{catalog=\"lake\",table_namespace=\"b\",table=\"one\"} 1");
    assertThat(samples).filteredOn(line -> line.startsWith("bergwatch_incident_open")).hasSize(5);
    assertThat(samples)
        .contains(
            "bergwatch_tables_omitted{reason=\"filter\"} 1",
            "bergwatch_tables_omitted{reason=\"cap\"} 3",
            "bergwatch_tables{catalog=\"lake\",table_namespace=\"a\",state=\"stale\"} 1",
            "bergwatch_tables{catalog=\"lake\",table_namespace=\"b\",state=\"stale\"} 3");
  }

  @Test
  void replicasTogetherExportEachTableAndCatalogOnce() {
    for (int i = 0; i < 200; i++) {
      lake.read("lake" + i % 7 + ".sales.t" + i, ago(i));
      lake.heartbeat("lake" + i % 7, null);
    }
    Predicate<String> shared = line -> line.matches("bergwatch_(shard_|catalog_|.*table=).*");

    List<String> first = scrape(Set.of(0, 3), NOW).lines().filter(shared).toList();
    List<String> second = scrape(Set.of(1, 2), NOW).lines().filter(shared).toList();

    assertThat(first).isNotEmpty();
    assertThat(second).isNotEmpty();
    assertThat(Stream.concat(first.stream(), second.stream()).sorted().toList())
        .isEqualTo(samples(NOW).stream().filter(shared).sorted().toList());
  }

  @Test
  void aReplicaThatHasNotCaughtUpClaimsNothingAboutTheLake() {
    lake.read("lake.sales.orders", ago(90));
    ReadModel behind = new ReadModel(lake.cluster);
    behind.put("lake.sales.orders", lake.model.table("lake.sales.orders").orElseThrow());

    assertThat(scrape(behind, ALL_SHARDS, NOW).lines().filter(line -> !line.startsWith("#")))
        .containsExactly("bergwatch_caught_up 0", "bergwatch_configuration_valid 1");
  }

  @Test
  void namesStayText() {
    lake.read("lake.`a.b`.c.x\"} 1\nüp\\", ago(1));

    assertThat(samples(NOW))
        .contains(
            "bergwatch_table_up{catalog=\"lake\",table_namespace=\"`a.b`.c\",table=\"x\\\"} 1\\nüp\\\\\"} 1");
  }

  private List<String> samples(Instant now) {
    return scrape(ALL_SHARDS, now).lines().filter(line -> !line.startsWith("#")).toList();
  }

  private String scrape(Set<Integer> shards, Instant now) {
    return scrape(lake.model, shards, now);
  }

  private String scrape(ReadModel model, Set<Integer> shards, Instant now) {
    ShardLease lease = new ShardLease(lake.cluster);
    lease.hold(shards);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new Exporter(model, lease, lake.cluster)
        .write(out, new ProcessMetrics(settings, true, receivers, evidence, ""), now);
    return out.toString(UTF_8);
  }
}
