package io.bergwatch.pipeline.poll;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.engine.Monitor;
import io.bergwatch.engine.Outcome;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.KafkaSettings;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.Snoozes;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.TableState;
import io.bergwatch.source.OutageDetector;
import io.bergwatch.source.PollResult;
import io.bergwatch.source.ScriptedCatalog;
import io.bergwatch.source.TablePoller;
import io.bergwatch.source.catalog.RateLimiter;
import io.bergwatch.support.text.Text;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every mix of listings, loads and store failing, through the real poll and engine on a fake clock.
 */
class OutageMatrixTest {
  private static final Instant START = Instant.parse("2026-03-02T06:00:00Z");
  private static final PollAttempt.ResolvedPolicy POLICY =
      new PollAttempt.ResolvedPolicy(TestConfiguration.policy("freshness: {max-age: 1d}"));

  private static String firstCommit;
  private static String secondCommit;

  private final ScriptedCatalog catalog = new ScriptedCatalog(null);
  private final ReadModel model =
      new ReadModel(new Cluster(new KafkaSettings(Map.of(), "test", "test", 1)));
  private final Map<String, StoredState> states = new HashMap<>();
  private final List<Transition> transitions = new ArrayList<>();
  private final Set<TableName> known = new HashSet<>();
  private Instant now = START;
  private Instant startedAt;
  private TablePoller poller;

  @BeforeAll
  static void writeOneTableForAll(@TempDir Path folder) {
    LocalTable table = LocalTable.create(folder, LocalTable.ORDERS, START).at(START);
    firstCommit = table.append(1).metadataLocation();
    secondCommit = table.append(1).metadataLocation();
  }

  static Stream<Arguments> mixes() {
    return Stream.of(
            "listing",
            "loads",
            "store",
            "listing loads",
            "listing store",
            "loads store",
            "listing loads store")
        .flatMap(
            parts ->
                Stream.of(Reason.values())
                    .flatMap(
                        reason ->
                            Stream.of(1, 3, 100)
                                .map(tables -> Arguments.of(parts, reason, tables))));
  }

  @ParameterizedTest(name = "{0} as {1}, {2} tables")
  @MethodSource("mixes")
  void aFaultThatPreventsReadsIsOneIncidentUntilItEnds(String parts, Reason reason, int tables) {
    pointAll(tables, firstCommit);
    restart();
    pollAll();
    assertThat(states()).containsExactly(TableState.FRESH);

    pointAll(tables, secondCommit);
    fail(parts, reason);
    // While loads work, the tables are read and a failed listing only hides new ones.
    boolean blind = !parts.equals("listing");
    pollAll();
    for (int minute = 1; minute <= 12; minute++) {
      if (minute == 9) {
        restart();
      }
      pollAll();
      assertThat(states()).containsExactly(blind ? TableState.UNREADABLE : TableState.FRESH);
    }
    String kind = tables == 1 && !reason.shared() ? "unreadable" : "catalog_unreachable";
    assertThat(steps()).isEqualTo(blind ? List.of("opened " + kind) : List.of());

    fail("", null);
    pollAll();
    assertThat(states()).containsExactly(TableState.FRESH);
    assertThat(steps())
        .isEqualTo(blind ? List.of("opened " + kind, "resolved " + kind) : List.of());
  }

  @ParameterizedTest(name = "{0} as {1}, {2} tables")
  @MethodSource("mixes")
  void aFaultFromTheStartIsOneIncident(String parts, Reason reason, int tables) {
    pointAll(tables, firstCommit);
    fail(parts, reason);
    restart();

    for (int minute = 0; minute < 10; minute++) {
      pollAll();
      assertThat(states()).doesNotContain(TableState.FRESH);
    }

    assertThat(steps()).singleElement().asString().startsWith("opened");
  }

  private void pointAll(int tables, String metadata) {
    IntStream.range(0, tables)
        .forEach(number -> catalog.point(TableName.parse("lake.t" + number), metadata));
  }

  private void fail(String parts, Reason reason) {
    catalog.listingFailure = parts.contains("listing") ? reason : null;
    catalog.failure = table -> parts.contains("loads") ? reason : null;
    catalog.storeFailure = parts.contains("store") ? reason : null;
  }

  private void restart() {
    startedAt = now;
    OutageDetector outages =
        new OutageDetector(model.catalog("lake").flatMap(CatalogStatus::outage).orElse(null));
    model.tables().stream()
        .filter(table -> table.failure() != null)
        .forEach(table -> outages.inherit(table.table(), table.failure()));
    Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    poller = new TablePoller(new RateLimiter(1e9), catalog, outages, clock);
    outages.watch(known, !known.isEmpty(), Duration.ofSeconds(30));
  }

  /** A minute: a listing, a poll of each table, and a heartbeat after either. */
  private void pollAll() {
    now = now.plusSeconds(60);
    var unused = catchThrowable(() -> known.addAll(poller.list().tables()));
    poller.outages().watch(known, !known.isEmpty(), Duration.ofSeconds(30));
    heartbeat();
    for (TableName table : known) {
      PollAttempt attempt = new PollAttempt(table, POLICY, model.table(table).orElse(null), now);
      PollResult result =
          poller.read(attempt.request(), poller.locate(List.of(attempt.request())).get(table));
      if (result.outcome() != PollResult.Outcome.THROTTLED
          && attempt.needsEvent(result, Snoozes.NONE, now)) {
        apply(result.toEvent(attempt.poll(model, now).withRunningSince(startedAt)));
      }
    }
    heartbeat();
  }

  private void heartbeat() {
    apply(
        new Event.Heartbeat(
            "lake",
            "scripted",
            now,
            Alerting.DEFAULT,
            POLICY.value().unreadableAfter(),
            List.of(new Progress(0, known.size(), now, 0)),
            poller.outages().outage(now, startedAt),
            null,
            false,
            List.of()));
  }

  private void apply(Event event) {
    Outcome outcome = Monitor.apply(states.get(event.key()), event).orElseThrow();
    states.put(event.key(), outcome.state());
    model.put(event.key(), outcome.state().status());
    transitions.addAll(outcome.transitions());
  }

  private Set<TableState> states() {
    return model.tables().stream().map(model.viewAt(now)::state).collect(toSet());
  }

  private List<String> steps() {
    return transitions.stream()
        .map(each -> Text.code(each.step()) + " " + each.incident().kind())
        .toList();
  }
}
