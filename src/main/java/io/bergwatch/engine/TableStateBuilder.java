package io.bergwatch.engine;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.Habits;
import io.bergwatch.model.status.Signals;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.schema.Schemas;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's state while one event is applied to it. */
final class TableStateBuilder {
  private static final int MOST_COMMITS = 200;
  private static final int MOST_OTHER_CHANGES = 100;
  private static final int MOST_RESOLVED = 20;

  final TableName table;
  final Map<SchemaChange.Kind, Long> schemaChanges = new EnumMap<>(SchemaChange.Kind.class);
  long revision;
  Instant polledAt;
  Policy policy;
  @Nullable Instant recheckAt;
  @Nullable Instant snoozedUntil;
  @Nullable Instant refreshRequestedAt;
  @Nullable TableFacts facts;
  @Nullable Signals signals;
  @Nullable Failure failure;
  @Nullable Instant droppedAt;
  @Nullable Schemas schemas;
  List<SchemaChange> pendingSchemaChanges;
  OpenIncidents incidents;
  Habits habits;

  private final List<Change> commits;
  private final List<Change> otherChanges;
  private final List<Incident> resolved;
  private final List<FeedEntry> feed = new ArrayList<>();
  private final List<Transition> transitions = new ArrayList<>();

  TableStateBuilder(TableStatus status, TableDetails details) {
    table = status.table();
    revision = status.revision();
    polledAt = status.polledAt();
    recheckAt = status.recheckAt();
    snoozedUntil = status.snoozedUntil();
    refreshRequestedAt = status.refreshRequestedAt();
    facts = status.facts();
    signals = status.signals();
    schemaChanges.putAll(status.schemaChanges());
    failure = status.failure();
    droppedAt = status.droppedAt();
    incidents = status.incidents();
    policy = details.policy();
    habits = details.habits();
    schemas = details.schemas();
    pendingSchemaChanges = details.pendingSchemaChanges();
    commits = new ArrayList<>(details.commits());
    otherChanges = new ArrayList<>(details.otherChanges());
    resolved = new ArrayList<>(details.resolvedIncidents());
  }

  static TableStateBuilder of(@Nullable StoredState state, Poll poll) {
    if (state != null) {
      return new TableStateBuilder((TableStatus) state.status(), requireNonNull(state.details()));
    }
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
            Map.of(),
            null,
            null,
            OpenIncidents.NONE),
        new TableDetails(
            poll.policy(), null, List.of(), List.of(), List.of(), List.of(), Habits.NONE));
  }

  void publish(Change change, boolean backfill) {
    feed.add(new FeedEntry(table, backfill, change));
    boolean commit = change instanceof Change.Commit || change instanceof Change.DeltaCommit;
    (commit ? commits : otherChanges).add(change);
  }

  List<Change> commits() {
    return commits;
  }

  void take(IncidentLifeCycle.Result result) {
    incidents = result.incidents();
    transitions.addAll(result.transitions());
    result.transitions().stream()
        .filter(transition -> transition.step() == Transition.Step.RESOLVED)
        .forEach(transition -> resolved.add(transition.incident()));
  }

  Outcome keep() {
    TableStatus status =
        new TableStatus(
            table,
            revision,
            polledAt,
            TableStatus.digest(policy),
            policy.alerting().team(),
            recheckAt,
            snoozedUntil,
            refreshRequestedAt,
            facts,
            signals,
            schemaChanges,
            failure,
            droppedAt,
            incidents);
    TableDetails details =
        new TableDetails(
            policy,
            schemas,
            pendingSchemaChanges,
            last(MOST_COMMITS, commits),
            last(MOST_OTHER_CHANGES, otherChanges),
            last(MOST_RESOLVED, resolved),
            habits);
    return new Outcome(new StoredState(status, details), feed, transitions);
  }

  Outcome forget() {
    return new Outcome(null, feed, transitions);
  }

  private static <T> List<T> last(int most, List<T> items) {
    return List.copyOf(items.subList(Math.max(0, items.size() - most), items.size()));
  }
}
