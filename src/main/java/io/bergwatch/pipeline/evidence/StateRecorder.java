package io.bergwatch.pipeline.evidence;

import static java.util.stream.Collectors.joining;

import io.bergwatch.config.Configuration;
import io.bergwatch.config.TableRules;
import io.bergwatch.model.evidence.StateBatch;
import io.bergwatch.model.evidence.StateChange;
import io.bergwatch.model.evidence.StateChange.State;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.StatusView;
import io.bergwatch.signal.eventtime.EventTime;
import io.bergwatch.signal.eventtime.EventTimeRule;
import io.bergwatch.signal.eventtime.LateDataSignal;
import io.bergwatch.signal.freshness.Expectation;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.FreshnessMessages;
import io.bergwatch.signal.freshness.FreshnessRule;
import io.bergwatch.signal.freshness.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.Range;
import org.jspecify.annotations.Nullable;

/**
 * Scans every table in the read model, and tells which have changed their state since the last
 * scan. Not thread-safe.
 */
public final class StateRecorder {
  /**
   * After a longer pause between two scans, as in a suspension, the time between was not observed.
   */
  static final Duration MAX_PAUSE = Duration.ofSeconds(30);

  /** What the configuration says of a table. */
  private record Terms(
      Configuration source,
      Map<String, String> properties,
      Policy policy,
      @Nullable String rule,
      @Nullable Double objective) {}

  private static final class Entry {
    Terms terms;
    @Nullable StateChange last;
    Instant seenAt = Instant.MIN;

    Entry(Terms terms) {
      this.terms = terms;
    }
  }

  private final ReadModel model;
  private final Map<String, Entry> entries = new HashMap<>();
  private @Nullable Instant previous;

  public StateRecorder(ReadModel model) {
    this.model = model;
  }

  /** The next scan reports every table, and the time until then counts as unobserved. */
  public void reset() {
    entries.clear();
    previous = null;
  }

  @SuppressWarnings("ReferenceEquality") // A reload makes a new configuration.
  public StateBatch scan(Configuration configuration, Instant now) {
    if (previous != null && (!now.isAfter(previous) || now.isAfter(previous.plus(MAX_PAUSE)))) {
      reset();
    }
    StatusView view = model.viewAt(now);
    Instant midnight = now.truncatedTo(ChronoUnit.DAYS);
    List<StateChange> changes = new ArrayList<>();
    for (Entry entry :
        previous != null && previous.isBefore(midnight) ? entries.values() : List.<Entry>of()) {
      Stream.ofNullable(entry.last)
          .filter(last -> last.state() != State.GONE)
          .forEach(last -> record(entry, last.withAt(midnight), changes));
    }
    IdentityHashMap<Policy, Boolean> inMaintenance = new IdentityHashMap<>();
    model.forEachTable(
        (name, status) -> {
          Entry entry =
              entries.computeIfAbsent(name, first -> new Entry(termsOf(status, configuration)));
          if (entry.terms.source() != configuration
              || !entry.terms.properties().equals(status.ruleProperties())) {
            entry.terms = termsOf(status, configuration);
          }
          entry.seenAt = now;
          boolean maintenance =
              inMaintenance.computeIfAbsent(
                  entry.terms.policy(),
                  policy ->
                      policy.alerting().maintenance().stream()
                          .anyMatch(window -> window.endIfOpenAt(now).isPresent()));
          // The cause of a new finding follows within a moment, and decides whose the stale time
          // is.
          if (entry.last == null || status.attributionsOrNone().awaitedSince() == null) {
            record(
                entry,
                changeOf(name, status, entry, stateOf(status, entry.terms, maintenance, view), now),
                changes);
          }
        });
    entries
        .values()
        .removeIf(
            entry -> {
              if (entry.seenAt.isBefore(now) && entry.last != null) {
                changes.add(
                    new StateChange(
                        entry.last.table(),
                        now,
                        State.GONE,
                        entry.last.team(),
                        null,
                        null,
                        null,
                        null));
              }
              return entry.seenAt.isBefore(now);
            });
    StateBatch batch = new StateBatch(now, previous, changes);
    previous = now;
    return batch;
  }

  private static void record(Entry entry, @Nullable StateChange change, List<StateChange> changes) {
    if (change != null) {
      entry.last = change;
      changes.add(change);
    }
  }

  private Terms termsOf(TableStatus table, Configuration configuration) {
    TableRules rules = configuration.rulesFor(table);
    Policy policy = rules.policy();
    FreshnessRule freshness = policy.rule(FreshnessRule.KEY);
    EventTimeRule events = policy.rule(EventTimeRule.KEY);
    String rule =
        Stream.of(
                freshness == null ? null : FreshnessMessages.expectation(freshness.expectation()),
                events == null ? null : events.limitInWords())
            .filter(Objects::nonNull)
            .collect(joining("; "));
    return new Terms(
        configuration,
        table.ruleProperties(),
        policy,
        rule.isEmpty() ? null : rule.intern(),
        rules.objective());
  }

  private static State stateOf(
      TableStatus status, Terms terms, boolean maintenance, StatusView view) {
    if (status.droppedAt() != null) {
      return State.GONE;
    }
    if (terms.rule() == null) {
      return State.NO_RULE;
    }
    if (!view.observed(status)) {
      return State.UNOBSERVED;
    }
    if (view.failure(status) != null) {
      return State.UNREADABLE;
    }
    if (maintenance) {
      return State.MAINTENANCE;
    }
    if (lateness(status).isPresent()) {
      return rootOf(status) == null ? State.STALE : State.STALE_UPSTREAM;
    }
    Freshness freshness = status.measurement(Freshness.KEY);
    EventTime events = status.measurement(EventTime.KEY);
    Verdict ofCommits = freshness == null ? null : freshness.verdictAt(view.now());
    Verdict ofEvents = events == null ? null : events.verdict();
    boolean fresh =
        (ofCommits == Verdict.FRESH && ofEvents == null)
            || (ofEvents == Verdict.FRESH && (ofCommits == null || ofCommits == Verdict.FRESH));
    return fresh ? State.FRESH : State.UNKNOWN;
  }

  /** A table that is called stale only for starving others has kept its own promise. */
  private static Optional<Finding> lateness(TableStatus status) {
    return status.findings().isEmpty()
        ? Optional.empty()
        : status
            .finding(IncidentKind.STALE)
            .filter(finding -> !(finding.evidence() instanceof Evidence.StarvedTables))
            .or(() -> status.finding(LateDataSignal.KIND));
  }

  private static @Nullable String rootOf(TableStatus status) {
    return status
        .attributionsOrNone()
        .of(IncidentKind.STALE)
        .map(Attribution::causedBy)
        .map(cause -> cause.table().toString())
        .orElse(null);
  }

  /** Null if nothing has changed. */
  private @Nullable StateChange changeOf(
      String name, TableStatus status, Entry entry, State state, Instant now) {
    StateChange last = entry.last;
    StateChange change =
        new StateChange(
            name,
            last == null ? now : last.at(),
            state,
            entry.terms.policy().alerting().team(),
            state == State.GONE ? null : entry.terms.rule(),
            entry.terms.objective(),
            state == State.STALE_UPSTREAM ? rootOf(status) : null,
            state.isStale() ? missedDeadline(status, entry, now) : null);
    if (last == null || change.equals(last)) {
      return last == null ? change : null;
    }
    boolean sameTerms =
        Objects.equals(last.rule(), change.rule()) && Objects.equals(last.team(), change.team());
    Instant began = sameTerms ? beginningOf(change, last, status) : null;
    return change.withAt(began == null ? now : Range.of(last.at(), now).fit(began));
  }

  /**
   * A read comes later than the deadline or the load that it finds. Null if the change is dated by
   * when it was seen.
   */
  private static @Nullable Instant beginningOf(
      StateChange change, StateChange last, TableStatus status) {
    Freshness freshness = status.measurement(Freshness.KEY);
    if (change.state().isStale()) {
      boolean newlyMissed =
          last.state() == State.FRESH
              || last.state() == State.UNKNOWN
              || (last.state().isStale()
                  && !Objects.equals(last.missedDeadline(), change.missedDeadline()));
      return newlyMissed ? change.missedDeadline() : null;
    }
    if (freshness != null && last.state().isStale() && change.state() == State.FRESH) {
      return Optional.of(freshness.data().countsFrom()).filter(last.at()::isBefore).orElse(null);
    }
    return freshness != null && last.state() == State.FRESH && change.state() == State.UNKNOWN
        ? freshness.deadline()
        : null;
  }

  /** Under a schedule, a table that stays stale misses each further deadline. */
  private Instant missedDeadline(TableStatus status, Entry entry, Instant now) {
    Instant missed =
        ObjectUtils.max(
            lateness(status).orElseThrow().since(),
            entry.last == null ? null : entry.last.missedDeadline());
    FreshnessRule rule = entry.terms.policy().rule(FreshnessRule.KEY);
    if (previous != null
        && rule != null
        && rule.expectation() instanceof Expectation.Due due
        && status.finding(IncidentKind.STALE).isPresent()) {
      return due.schedule()
          .nextAfter(ObjectUtils.max(missed, previous))
          .filter(next -> !next.isAfter(now))
          .orElse(missed);
    }
    return missed;
  }
}
