package io.bergwatch.engine;

import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.status.TableStatusBuilder;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.signal.freshness.rhythm.Arrivals;
import io.bergwatch.support.Lists;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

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

  /** Up to date, except for the collections above, which {@link #keep} copies into them. */
  TableStatus status;

  TableDetails details;

  private final List<FeedEntry> feed = new ArrayList<>();
  private final List<Transition> transitions = new ArrayList<>();

  TableStateBuilder(TableStatus status, TableDetails details) {
    this.before = status;
    this.status = status;
    this.details = details;
    status.findings().forEach(finding -> findings.put(finding.kind(), finding));
    schemaChanges.putAll(status.schemaChanges());
    commits = new ArrayList<>(details.commits());
    otherChanges = new ArrayList<>(details.otherChanges());
  }

  /** For a table that has no state yet. Format version 1 cannot be read without the arrivals. */
  static TableStateBuilder first(Poll poll) {
    Map<String, Object> states = Map.of(FreshnessSignal.ARRIVALS.name(), Arrivals.NONE);
    return new TableStateBuilder(
        TableStatusBuilder.builder()
            .table(poll.table())
            .polledAt(poll.startedAt())
            .policyDigest("")
            .findings(List.of())
            .schemaChanges(Map.of())
            .incidents(OpenIncidents.NONE)
            .unknownFields(Map.of())
            .build(),
        new TableDetails(
            poll.policy(), List.of(), List.of(), List.of(), List.of(), states, Map.of()));
  }

  Policy policy() {
    return details.policy();
  }

  void update(Consumer<TableStatusBuilder> change) {
    status = status.with(change);
  }

  void publish(Change change) {
    feed.add(new FeedEntry(before.table(), before.facts() == null, change));
    boolean commit = change instanceof Change.Commit || change instanceof Change.DeltaCommit;
    (commit ? commits : otherChanges).add(change);
  }

  void apply(IncidentLifeCycle.Result result) {
    status = status.withIncidents(result.incidents());
    transitions.addAll(result.transitions());
  }

  Outcome keep() {
    status =
        status
            .with()
            .policyDigest(policy().digest())
            .team(policy().alerting().team())
            .findings(List.copyOf(findings.values()))
            .schemaChanges(schemaChanges)
            .build();
    List<Incident> resolved = new ArrayList<>(details.resolvedIncidents());
    transitions.stream()
        .filter(transition -> transition.step() == Transition.Step.RESOLVED)
        .forEach(transition -> resolved.add(transition.incident()));
    details =
        details
            .with()
            .commits(Lists.last(commits, MAX_COMMITS))
            .otherChanges(Lists.last(otherChanges, MAX_OTHER_CHANGES))
            .resolvedIncidents(Lists.last(resolved, MAX_RESOLVED))
            .build();
    return new Outcome(new StoredState(status, details), feed, transitions);
  }

  Outcome forget() {
    return new Outcome(null, feed, transitions);
  }
}
