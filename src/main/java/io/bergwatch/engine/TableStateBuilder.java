package io.bergwatch.engine;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.ExpectedChange;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.Presence;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.status.TableStatusBuilder;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.VisibleActivity;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Deadlines;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.signal.freshness.rhythm.Arrivals;
import io.bergwatch.support.Lists;
import io.bergwatch.support.secret.Secrets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.ObjectUtils;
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

  /** Up to date, except for the collections above, which {@link #keep} copies into them. */
  TableStatus status;

  TableDetails details;

  /** See {@link Poll#usesLineage}. */
  boolean usesLineage;

  private final List<Change> published = new ArrayList<>();
  private final List<Event> events = new ArrayList<>();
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

  void updatePresence(UnaryOperator<Presence> change) {
    Presence presence = change.apply(status.presenceOrNone());
    status = status.withPresence(presence.equals(Presence.NONE) ? null : presence);
  }

  /**
   * Stores a new scan, if there is one. The last is forgotten once no rule asks about manifests.
   */
  void keepManifests(@Nullable ManifestScan scan) {
    ManifestScan kept = scan != null ? scan : details.state(ManifestScan.KEY);
    if (kept != null || status.manifests() != null) {
      ManifestScan needed = Signals.scopeOf(policy()).manifests() == null ? null : kept;
      details = details.withState(ManifestScan.KEY, needed);
      status = status.withManifests(needed == null ? null : needed.cursor());
    }
  }

  /** Adds a record to the changes topic, and to the table's own history. */
  void publish(Change change) {
    published.add(change);
    if (change instanceof Change.Commit || change instanceof Change.DeltaCommit) {
      commits.add(change);
    } else if (!(change instanceof Change.Creation
        || change instanceof Change.Drop
        || change instanceof Change.Acceptance)) {
      // The first release could not read a state with those, and it may still be running.
      otherChanges.add(change);
    }
  }

  /** Records that a change came as it was announced. */
  void publishAccepted(IncidentKind kind, ExpectedChange expected, Instant at) {
    publish(new Change.Acceptance(at, kind.code(), null, expected.actor(), expected.note(), true));
  }

  void addStep(Transition transition) {
    transitions.add(transition);
  }

  void send(Event event) {
    events.add(event);
  }

  /** Keeps the findings of the kinds that have no assessment, and moves the incidents on. */
  void apply(Map<IncidentKind, Assessment> assessments, Deadlines deadlines) {
    IncidentSubject subject = keepFindings(assessments, usesLineage, deadlines);
    apply(IncidentLifeCycle.apply(status.incidents(), subject, assessments, deadlines));
    update(next -> next.recheckAt(deadlines.next()));
  }

  /**
   * The same with no read, so the incidents of other kinds and their deadlines stay as they are.
   */
  void applyBetweenPolls(Map<IncidentKind, Assessment> assessments, Deadlines deadlines) {
    IncidentSubject subject = keepFindings(assessments, true, deadlines);
    apply(IncidentLifeCycle.applyOnly(status.incidents(), subject, assessments, deadlines));
    update(next -> next.recheckAt(ObjectUtils.min(status.recheckAt(), deadlines.next())));
  }

  private IncidentSubject keepFindings(
      Map<IncidentKind, Assessment> assessments, boolean expectsAttributions, Deadlines deadlines) {
    assessments.forEach(
        (kind, each) ->
            findings.compute(
                kind,
                (same, old) ->
                    each instanceof Assessment.Unhealthy unhealthy ? unhealthy.finding() : null));
    String engine =
        Optional.ofNullable(status.facts())
            .flatMap(facts -> VisibleActivity.of(facts, Signals.scopeOf(policy())))
            .map(Activity::engine)
            .orElse(null);
    Set<IncidentKind> awaited = AttributionUpdates.awaited(this, expectsAttributions, deadlines);
    return new IncidentSubject(
        status.table(),
        status.table().catalog(),
        policy().alerting(),
        engine,
        isFirstSight(),
        status.snoozedUntil(),
        Optional.ofNullable(status.iceberg())
            .map(IcebergFacts::location)
            .map(Secrets::redact)
            .orElse(null),
        status.attributionsOrNone(),
        awaited);
  }

  /** Whether this is the first read, or the incidents that it found have yet to open. */
  boolean isFirstSight() {
    return before.facts() == null || before.attributionsOrNone().firstSight();
  }

  /** That assessment for every kind that has a finding or an open incident. */
  Map<IncidentKind, Assessment> endingAll(Assessment ending) {
    Map<IncidentKind, Assessment> endings = new HashMap<>();
    findings.keySet().forEach(kind -> endings.put(kind, ending));
    status.incidents().open().forEach(incident -> endings.put(incident.kind(), ending));
    return endings;
  }

  /** A finding of the engine's own, with the rule's severity. */
  Assessment unhealthy(IncidentKind kind, String summary, Evidence evidence, Instant since) {
    return new Assessment.Unhealthy(
        new Finding(kind, policy().alerting().severity(), summary, null, evidence, since));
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
    return new Outcome(new StoredState(status, details), feed(), transitions, events);
  }

  /** Resolves every open incident in that way, and keeps nothing. */
  Outcome forget(Assessment ending, Instant now) {
    apply(endingAll(ending), new Deadlines(now));
    return new Outcome(null, feed(), transitions, events);
  }

  private List<FeedEntry> feed() {
    return published.stream()
        .map(
            change ->
                new FeedEntry(
                    status.table(),
                    before.facts() == null && !(change instanceof Change.Creation),
                    change,
                    status.tableId()))
        .toList();
  }
}
