package io.bergwatch.cli.demo;

import io.bergwatch.config.Configuration;
import io.bergwatch.evidence.store.EvidenceTable;
import io.bergwatch.evidence.store.EvidenceTables;
import io.bergwatch.evidence.store.Layouts;
import io.bergwatch.evidence.store.Position;
import io.bergwatch.model.evidence.StateChange;
import io.bergwatch.model.evidence.StateChange.State;
import io.bergwatch.model.incident.Cause;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentBuilder;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.signal.freshness.FreshnessMessages;
import io.bergwatch.signal.freshness.FreshnessRule;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.support.text.Digest;
import io.bergwatch.support.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** A made-up month of evidence, so that the demo's report has something to show. */
final class DemoHistory {
  private static final int DAYS = 30;
  private static final TableName ROOT = TableName.parse("demo.web.clicks");
  private static final Set<String> DOWNSTREAM = Set.of("demo.web.sessions", "demo.sales.funnel");

  private final Configuration configuration;
  private final Random random = new Random(1);
  private final List<Layouts.Recorded> states = new ArrayList<>();
  private final List<Transition> steps = new ArrayList<>();

  private DemoHistory(Configuration configuration) {
    this.configuration = configuration;
  }

  /** Does nothing if there is evidence already. */
  static void write(Configuration configuration, Path dataDirectory, Instant now) {
    DemoHistory history = new DemoHistory(configuration);
    Instant today = now.truncatedTo(ChronoUnit.DAYS);
    for (int daysAgo = DAYS; daysAgo >= 0; daysAgo--) {
      history.addDay(today.minus(Duration.ofDays(daysAgo)), daysAgo);
    }
    configuration
        .evidence()
        .located(dataDirectory)
        .ifPresent(
            settings ->
                EvidenceTables.use(
                    settings,
                    tables -> {
                      EvidenceTable<Layouts.Recorded> table = tables.prepare(Layouts.TABLE_STATES);
                      Position end = new Position(Map.of(), now);
                      return table.position().equals(Position.START)
                          && table.append(history.states, Position.START, end)
                          && tables
                              .prepare(Layouts.INCIDENTS)
                              .append(history.steps, Position.START, end);
                    }));
  }

  private void addDay(Instant midnight, int daysAgo) {
    for (TableName table : DemoLake.tableNames()) {
      add(table, midnight, State.FRESH);
      boolean starved = DOWNSTREAM.contains(table.toString());
      if (daysAgo % 9 == 4 && (starved || table.equals(ROOT))) {
        addOutage(
            table,
            midnight.plus(Duration.ofHours(9)),
            40 + 5 * daysAgo,
            starved ? State.STALE_UPSTREAM : State.STALE);
      } else if (daysAgo == 11) {
        add(table, midnight.plus(Duration.ofHours(2)), State.UNREADABLE);
        add(table, midnight.plus(Duration.ofMinutes(140)), State.FRESH);
      } else if (daysAgo > 0 && random.nextInt(14) == 0) {
        addOutage(
            table,
            midnight.plus(Duration.ofMinutes(random.nextInt(1_200))),
            10 + random.nextInt(170),
            State.STALE);
      }
    }
  }

  private void addOutage(TableName table, Instant deadline, int minutes, State state) {
    Instant end = deadline.plus(Duration.ofMinutes(minutes));
    add(table, deadline, state);
    add(table, end, State.FRESH);
    Alerting alerting = configuration.policyFor(table).alerting();
    Instant lastData = deadline.minus(Duration.ofMinutes(5));
    Incident opened =
        IncidentBuilder.builder()
            .id(Digest.of(table.toString() + deadline))
            .kind(IncidentKind.STALE)
            .table(table)
            .catalog(table.catalog())
            .severity(alerting.severity())
            .team(alerting.team())
            .summary("last data " + Text.time(lastData) + " (from the demo's made-up past)")
            .evidence(
                new FreshnessSignal.MissedDeadline(
                    FreshnessClock.DATA, LastChange.Bound.EXACT, lastData, deadline, 0, 0))
            .since(deadline)
            .openedAt(deadline)
            .receivers(List.of())
            .actions(List.of())
            .unknownFields(Map.of())
            .sequence(1)
            .causedBy(
                state == State.STALE_UPSTREAM
                    ? new Cause(ROOT, Digest.of(ROOT.toString() + deadline))
                    : null)
            .build();
    Incident resolved =
        opened
            .withSequence(2)
            .withAcknowledgedAt(deadline.plus(Duration.ofMinutes(2L + random.nextInt(8))))
            .withResolvedAt(end)
            .withResolution(Incident.Resolution.RECOVERED);
    steps.add(Transition.opening(deadline, opened));
    steps.add(new Transition(Transition.Step.RESOLVED, end, resolved, opened.routing(), null));
  }

  private void add(TableName table, Instant at, State state) {
    Policy policy = configuration.policyFor(table);
    FreshnessRule rule = policy.rule(FreshnessRule.KEY);
    states.add(
        new Layouts.Recorded(
            new StateChange(
                table.toString(),
                at,
                state,
                policy.alerting().team(),
                rule == null ? null : FreshnessMessages.expectation(rule.expectation()),
                configuration.rulesFor(table, Map.of()).objective(),
                state == State.STALE_UPSTREAM ? ROOT.toString() : null,
                state.isStale() ? at : null),
            at));
  }
}
