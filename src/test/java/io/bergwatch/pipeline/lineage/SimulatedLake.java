package io.bergwatch.pipeline.lineage;

import static java.util.stream.Collectors.toMap;

import io.bergwatch.config.Configuration;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.engine.Monitor;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.TestBroker;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.lineage.Dataset;
import io.bergwatch.model.lineage.Run;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TableSize;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.lineage.Lineage;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Tables whose loads a test scripts, with the real engine, read model and cause tracker, on a fake
 * clock. Every value goes through its codec. The receivers are {@code chat}, {@code pager} and
 * {@code hook}.
 */
public final class SimulatedLake {
  public static final Instant START = Instant.parse("2026-05-04T00:00:00Z");

  public final ReadModel model = new ReadModel(TestBroker.cluster("127.0.0.1:1", "bergwatch"));
  public final Lineage lineage = new Lineage(model);
  public final List<Transition> transitions = new ArrayList<>();
  private final Map<String, byte[]> store = new HashMap<>();
  private final Map<String, Instant> lastLoads = new TreeMap<>();
  private final Set<String> dropped = new HashSet<>();
  private final Deque<Event> inFlight = new ArrayDeque<>();
  private final List<CauseTracker> replicas = new ArrayList<>();
  private final Random random;
  private Set<String> unreadable = Set.of();
  private Configuration configuration;
  private Instant now = START;

  /**
   * The rules are entries of a YAML list, and name tables as {@code lake.db.NAME}. The seed orders
   * the polls.
   */
  public SimulatedLake(String rules, long seed) {
    random = new Random(seed);
    configure(rules);
    model.whenCaughtUp().complete(null);
    Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    for (int shard : List.of(0, 1)) {
      replicas.add(
          new CauseTracker(
              model,
              lineage,
              () -> configuration,
              key -> Math.floorMod(key.hashCode(), 2) == shard,
              inFlight::add,
              clock));
    }
  }

  public void configure(String rules) {
    configuration =
        TestConfiguration.of(
            """
        receivers:
          chat: {type: slack, url: "http://127.0.0.1:9/never"}
          pager: {type: pagerduty, routing-key: key-for-tests, url: "http://127.0.0.1:9/never"}
          hook: {type: webhook, url: "http://127.0.0.1:9/never"}
        rules:
        """
                + rules.indent(2));
  }

  public static TableName name(String table) {
    return TableName.parse("lake.db." + table);
  }

  /** Each gets rows now, a second after the one before. */
  public SimulatedLake load(String... tables) {
    for (String table : tables) {
      now = now.plusSeconds(1);
      lastLoads.put(table, now);
    }
    return this;
  }

  public SimulatedLake drop(String table) {
    dropped.add(table);
    return this;
  }

  /**
   * Polls every table each minute, in a random order. Those that are named get rows before each
   * round.
   */
  public SimulatedLake minutes(int count, String... loading) {
    for (int minute = 0; minute < count; minute++) {
      Instant next = now.truncatedTo(ChronoUnit.MINUTES).plusSeconds(60);
      load(loading);
      now = next;
      List<String> tables = new ArrayList<>(lastLoads.keySet());
      Collections.shuffle(tables, random);
      boolean firstScan = tables.stream().anyMatch(table -> model.table(name(table)).isEmpty());
      for (String table : tables) {
        poll(table);
        if (!firstScan && random.nextInt(3) == 0) {
          track();
        }
      }
      settle();
    }
    return this;
  }

  /**
   * One poll of every table at that very time, and a heartbeat. Those that are named cannot be
   * read.
   */
  public void pollAt(Instant time, Set<String> failing) {
    now = time;
    unreadable = failing;
    lastLoads.keySet().forEach(this::poll);
    send(
        new Event.Heartbeat(
            "lake",
            "directory",
            time,
            Alerting.DEFAULT,
            Duration.ZERO,
            List.of(new Progress(0, lastLoads.size(), time, 0), new Progress(1, 0, time, 0)),
            null,
            null,
            false,
            List.of()));
    settle();
  }

  public void loadAt(Instant time, String table) {
    lastLoads.put(table, time);
  }

  public Configuration configuration() {
    return configuration;
  }

  /** Lets the trackers, and the polls that they ask for, come to rest. */
  private void settle() {
    for (int round = 0; round < 20; round++) {
      if (!track()) {
        return;
      }
    }
    throw new AssertionError("The attributions keep changing");
  }

  private boolean track() {
    now = now.plusMillis(10);
    replicas.forEach(CauseTracker::update);
    List<Event> events = List.copyOf(inFlight);
    inFlight.clear();
    events.forEach(this::send);
    now = now.plusMillis(10);
    events.stream()
        .flatMap(event -> model.table(event.key()).stream())
        .filter(
            status ->
                status.refreshRequestedAt() != null
                    && !status.refreshRequestedAt().isBefore(status.polledAt()))
        .forEach(status -> poll(status.table().name()));
    return !events.isEmpty();
  }

  private void poll(String table) {
    TableStatus status = model.table(name(table)).orElse(null);
    Policy policy = configuration.policyFor(name(table));
    Poll poll =
        Poll.of(name(table), status == null ? 0 : status.revision(), now, now, policy)
            .withUsesLineage(lineage.isInUse());
    Instant loaded = lastLoads.get(table);
    String root = "s3://lake/db/" + table;
    TableFacts facts =
        new TableFacts(
            null,
            "main",
            new IcebergFacts(
                root + "/metadata/v1.metadata.json",
                loaded,
                table,
                root,
                2,
                "1",
                null,
                "",
                "",
                "",
                Activity.of(new LastChange(LastChange.Bound.EXACT, loaded)),
                new TableSize(1, 1, null, null, null, null, null),
                new IcebergFacts.Ids(0, 0, 0),
                Map.of()),
            null,
            List.of());
    if (dropped.contains(table)) {
      send(new Event.NotFound(poll));
    } else if (unreadable.contains(table)) {
      send(new Event.ReadFailed(poll, new Problem(Reason.DENIED, "No access."), false));
    } else if (status == null
        || status.failure() != null
        || !facts.equals(status.facts())
        || !policy.digest().equals(status.policyDigest())
        || (status.recheckAt() != null && now.isAfter(status.recheckAt()))) {
      send(new Event.Read(poll, new Observation(facts, List.of(), null, true), false));
    }
  }

  public void send(Event event) {
    byte[] stored = store.get(event.key());
    Monitor.apply(
            stored == null ? null : StoredFormats.STATE.decode(stored),
            StoredFormats.EVENT.decode(StoredFormats.EVENT.encode(event)))
        .ifPresent(
            outcome -> {
              StoredState state = outcome.state();
              store.put(event.key(), state == null ? null : StoredFormats.STATE.encode(state));
              model.put(event.key(), state == null ? null : state.status());
              transitions.addAll(outcome.transitions());
              outcome.events().forEach(this::send);
            });
  }

  /** Reports a run that reads and writes tables by their locations. */
  public SimulatedLake report(Run.State state, String error, List<String> inputs, String output) {
    Function<String, Dataset> dataset =
        table -> new Dataset("s3://lake/db/" + table, "s3://lake/db/" + table, List.of());
    now = now.plusSeconds(1);
    send(
        new Event.RunReported(
            new Run(
                "run-" + store.size(),
                "build_" + output,
                state,
                now,
                error,
                inputs.stream().map(dataset).toList(),
                List.of(new Run.Output(dataset.apply(output), Map.of()))),
            now));
    return this;
  }

  /** Moves the clock on with no poll. */
  public SimulatedLake skip(Duration span) {
    now = now.plus(span);
    return this;
  }

  public Instant now() {
    return now;
  }

  public Incident incidentOf(String table) {
    return model.table(name(table)).orElseThrow().incidents().open().get(0);
  }

  /** Each open incident as {@code b waits on a}, {@code b pages for a} or {@code a pages}. */
  public List<String> open() {
    return model.openIncidents().stream()
        .map(
            incident ->
                incident.table().name()
                    + (incident.waiting()
                        ? " waits on " + incident.causedBy().table().name()
                        : incident.causedBy() == null
                            ? " pages"
                            : " pages for " + incident.causedBy().table().name()))
        .sorted()
        .toList();
  }

  /** The tables whose incidents have ever paged by themselves, once for each incident. */
  public List<String> paged() {
    return transitions.stream()
        .map(Transition::incident)
        .filter(incident -> !incident.waiting())
        .collect(toMap(Incident::id, incident -> incident.table().name(), (first, same) -> first))
        .values()
        .stream()
        .sorted()
        .toList();
  }
}
