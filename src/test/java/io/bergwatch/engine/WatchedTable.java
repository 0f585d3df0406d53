package io.bergwatch.engine;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.Signals;
import io.bergwatch.source.history.CatalogShape;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.history.TableReader;
import io.bergwatch.source.manifest.ManifestRequest;
import io.bergwatch.source.manifest.ManifestScanner;
import io.bergwatch.source.storage.LocalStorage;
import io.bergwatch.support.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A real table on the disk, read by the real reader and judged by the monitor, on a fake clock. */
final class WatchedTable {
  static final Instant START = Instant.parse("2026-05-04T00:00:00Z");

  final LocalTable table;
  private final CatalogShape shape;
  private final List<Transition> transitions = new ArrayList<>();
  private final List<HistoryEntry> madeUp = new ArrayList<>();
  private Policy policy;
  private StoredState state;
  private Instant now = START;

  WatchedTable(CatalogShape shape, Path directory, String rule) {
    this(shape, LocalTable.create(directory, LocalTable.ORDERS, START), rule);
  }

  WatchedTable(CatalogShape shape, LocalTable table, String rule) {
    this.shape = shape;
    this.table = table;
    policy = TestConfiguration.policy(rule);
  }

  /** Moves the clock on, with a read after each time that the status names on the way. */
  WatchedTable after(Duration span) {
    Instant target = now.plus(span);
    while (state != null && status().recheckAt() != null && status().recheckAt().isBefore(target)) {
      now = status().recheckAt().plusMillis(1);
      read();
    }
    now = target;
    return this;
  }

  WatchedTable minutes(long minutes) {
    return after(Duration.ofMinutes(minutes));
  }

  WatchedTable days(long days) {
    return after(Duration.ofDays(days));
  }

  /** Commits now, and reads. */
  WatchedTable commit(Consumer<LocalTable> change) {
    return unseen(change).read();
  }

  WatchedTable unseen(Consumer<LocalTable> change) {
    change.accept(table.at(now));
    return this;
  }

  /** Reads a commit with counters that Iceberg's own writer would not give. */
  WatchedTable commit(String operation, Change.Effect effect, Long added, Long total) {
    madeUp.add(
        new Change.Commit(now, "1", null, operation, effect, added, null, null, total, null, null));
    return read();
  }

  WatchedTable rule(String rule) {
    policy = TestConfiguration.policy(rule);
    return read();
  }

  WatchedTable read() {
    TableFacts cursor = state == null ? null : status().facts();
    Pointer pointer = shape.pointer(table.metadataLocation()).withMetadataRead(new LocalStorage());
    Observation observation =
        TableReader.read(pointer, cursor, new LocalStorage(), Signals.scopeOf(policy))
            .orElse(
                madeUp.isEmpty() ? null : new Observation(cursor, List.copyOf(madeUp), null, true));
    madeUp.clear();
    Poll poll =
        Poll.of(
            TableName.parse("lake.db.t"),
            state == null ? 0 : status().revision(),
            now,
            now,
            policy);
    return apply(new Event.Read(poll, observation, false, scan(poll.table(), pointer)));
  }

  /** Null if the stored scan is current. */
  private ManifestScan scan(TableName name, Pointer pointer) {
    ManifestQuery query = Signals.scopeOf(policy).manifests();
    ManifestScan earlier = state == null ? null : details().state(ManifestScan.KEY);
    if (query == null || (earlier != null && earlier.cursor().isFor(query, pointer.tag()))) {
      return null;
    }
    ManifestRequest request =
        new ManifestRequest(name, query, pointer.tag(), pointer.branch("main"), now);
    return ManifestScanner.scan(request, earlier, new LocalStorage(), () -> false);
  }

  Instant now() {
    return now;
  }

  /** The summary of the incident that is open. */
  String openSummary() {
    return status().incidents().open().get(0).summary();
  }

  WatchedTable accept() {
    Action action = Action.of(Action.Kind.ACCEPT, now, "meant");
    return apply(
        new Event.Command("lake.db.t", status().incidents().open().get(0).id(), null, action));
  }

  private WatchedTable apply(Event event) {
    Outcome outcome = Monitor.apply(state, event).orElseThrow();
    state = StoredFormats.STATE.decode(StoredFormats.STATE.encode(outcome.state()));
    transitions.addAll(outcome.transitions());
    return this;
  }

  TableStatus status() {
    return (TableStatus) state.status();
  }

  TableDetails details() {
    return state.details();
  }

  String summary() {
    return transitions.get(0).incident().summary();
  }

  /** Each transition as {@code 05-04T00:25 opened volume}, or with how it was resolved. */
  List<String> story() {
    return transitions.stream()
        .map(
            step ->
                String.join(
                    " ",
                    step.at().toString().substring(5, 16),
                    step.incident().resolution() == null
                        ? Text.code(step.step())
                        : step.incident().resolution().code(),
                    step.incident().kind().code()))
        .toList();
  }
}
