package io.bergwatch.engine;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.Key;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.signal.freshness.rhythm.Arrivals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A table's stored state while one event is applied to it. */
final class TableStateBuilder {
  private static final int MAX_COMMITS = 200;
  private static final int MAX_OTHER_CHANGES = 100;
  private static final int MAX_RESOLVED = 20;

  final TableStatus before;
  final Map<SchemaChange.Kind, Long> schemaChanges = new EnumMap<>(SchemaChange.Kind.class);
  final Map<IncidentKind, Finding> findings = new TreeMap<>(IncidentKinds.ORDER);
  final List<Change> commits;
  final List<Change> otherChanges;
  long revision;
  Instant polledAt;
  Policy policy;
  @Nullable Instant recheckAt;
  @Nullable Instant snoozedUntil;
  @Nullable Instant refreshRequestedAt;
  @Nullable TableFacts facts;
  @Nullable String unknownBecause;
  @Nullable Failure failure;
  @Nullable Instant droppedAt;
  List<SchemaChange> pendingSchemaChanges;
  OpenIncidents incidents;

  private @Nullable Map<String, Object> measurements;
  private final Map<String, Object> states;
  private final Map<String, Object> otherFields;
  private final List<Incident> resolved;
  private final List<FeedEntry> feed = new ArrayList<>();
  private final List<Transition> transitions = new ArrayList<>();

  TableStateBuilder(TableStatus status, TableDetails details) {
    before = status;
    revision = status.revision();
    polledAt = status.polledAt();
    recheckAt = status.recheckAt();
    snoozedUntil = status.snoozedUntil();
    refreshRequestedAt = status.refreshRequestedAt();
    facts = status.facts();
    measurements = status.measurements();
    status.findings().forEach(finding -> findings.put(finding.kind(), finding));
    unknownBecause = status.unknownBecause();
    schemaChanges.putAll(status.schemaChanges());
    failure = status.failure();
    droppedAt = status.droppedAt();
    incidents = status.incidents();
    policy = details.policy();
    states = new HashMap<>(details.states());
    otherFields = new HashMap<>(details.otherFields());
    pendingSchemaChanges = details.pendingSchemaChanges();
    commits = new ArrayList<>(details.commits());
    otherChanges = new ArrayList<>(details.otherChanges());
    resolved = new ArrayList<>(details.resolvedIncidents());
  }

  /** For a table that has no state yet. Format version 1 cannot be read without the arrivals. */
  static TableStateBuilder first(Poll poll) {
    return new TableStateBuilder(
        new TableStatus(
            poll.table(),
            0,
            poll.startedAt(),
            "",
            null,
            null,
            null,
            null,
            null,
            null,
            List.of(),
            null,
            Map.of(),
            null,
            null,
            OpenIncidents.NONE,
            Map.of()),
        new TableDetails(
            poll.policy(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Map.of(FreshnessSignal.ARRIVALS.name(), Arrivals.NONE),
            Map.of()));
  }

  <S> @Nullable S state(Key<S> key) {
    return key.in(TableDetails.isAmongStates(key) ? states : otherFields);
  }

  <S> void setState(Key<S> key, @Nullable S state) {
    (TableDetails.isAmongStates(key) ? states : otherFields)
        .compute(key.name(), (name, old) -> state);
  }

  <M> void setMeasurement(Key<M> key, @Nullable M measurement) {
    measurements = new HashMap<>(requireNonNullElse(measurements, Map.of()));
    measurements.compute(key.name(), (name, old) -> measurement);
  }

  void publish(Change change) {
    feed.add(new FeedEntry(before.table(), before.facts() == null, change));
    boolean commit = change instanceof Change.Commit || change instanceof Change.DeltaCommit;
    (commit ? commits : otherChanges).add(change);
  }

  void apply(IncidentLifeCycle.Result result) {
    incidents = result.incidents();
    transitions.addAll(result.transitions());
    result.transitions().stream()
        .filter(transition -> transition.step() == Transition.Step.RESOLVED)
        .forEach(transition -> resolved.add(transition.incident()));
  }

  Outcome keep() {
    TableStatus status =
        new TableStatus(
            before.table(),
            revision,
            polledAt,
            policy.digest(),
            policy.alerting().team(),
            recheckAt,
            snoozedUntil,
            refreshRequestedAt,
            facts,
            measurements,
            List.copyOf(findings.values()),
            unknownBecause,
            schemaChanges,
            failure,
            droppedAt,
            incidents,
            before.unknownFields());
    TableDetails details =
        new TableDetails(
            policy,
            pendingSchemaChanges,
            last(MAX_COMMITS, commits),
            last(MAX_OTHER_CHANGES, otherChanges),
            last(MAX_RESOLVED, resolved),
            states,
            otherFields);
    return new Outcome(new StoredState(status, details), feed, transitions);
  }

  Outcome forget() {
    return new Outcome(null, feed, transitions);
  }

  private static <T> List<T> last(int count, List<T> items) {
    return List.copyOf(items.subList(Math.max(0, items.size() - count), items.size()));
  }
}
