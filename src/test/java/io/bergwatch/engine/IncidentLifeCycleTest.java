package io.bergwatch.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.signal.freshness.FreshnessSignal;
import java.util.List;
import org.junit.jupiter.api.Test;

class IncidentLifeCycleTest {
  private static final String HOURLY = "freshness: {max-age: 1h}\n";
  private static final String ESCALATING = "freshness: {max-age: {warning: 1h, critical: 3h}}\n";

  private static Timeline orders(String rule) {
    return new Timeline("lake.sales.orders", rule, "06:00").read();
  }

  @Test
  void opensAtTheDeadlineEscalatesAndResolvesUnderOneId() {
    Timeline orders = orders(ESCALATING).at("08:00").read().at("10:00").load().at("10:59");

    assertThat(orders.story())
        .containsExactly(
            "07:00 opened stale warning",
            "09:00 updated stale critical",
            "10:00 resolved stale recovered");
    String id = orders.transitions().get(0).incident().id();
    assertThat(orders.transitions())
        .extracting(Transition::id)
        .containsExactly(id + "-1", id + "-2", id + "-3");
    assertThat(orders.transitions().get(1).before().severity()).isEqualTo(Severity.WARNING);
  }

  @Test
  void aReadThatBeginsAtTheDeadlineProvesNothing() {
    assertThat(orders(HOURLY).at("07:00").read().story()).isEmpty();
  }

  @Test
  void carriesItsEvidenceEngineOwnerAndLink() {
    Incident incident =
        orders(
                HOURLY
                    + "team: sales\nseverity: critical\nrunbook: https://wiki.example.com/a\nnotify: ops")
            .at("07:30")
            .open()
            .get(0);

    assertThat(incident.evidence())
        .isEqualTo(
            new FreshnessSignal.MissedDeadline(
                FreshnessClock.DATA,
                LastChange.Bound.EXACT,
                Timeline.time("06:00"),
                Timeline.time("07:00"),
                0,
                0));
    assertThat(incident.routing())
        .isEqualTo(new Routing(Severity.CRITICAL, "sales", List.of("ops"), false, null, false));
    assertThat(incident.engine()).isEqualTo("Spark 3.5");
    assertThat(incident.runbook()).isEqualTo("https://wiki.example.com/a");
    assertThat(incident.preexisting()).isFalse();
    assertThat(incident.path()).isEqualTo("/tables/lake.sales.orders#incident-" + incident.id());
  }

  @Test
  void anEmptyCommitCountsOnTheCommitClockAlone() {
    assertThat(orders(HOURLY).at("06:50").commitNothing().at("08:00").story())
        .containsExactly("07:00 opened stale warning");
    assertThat(
            orders("freshness: {max-age: 1h, clock: commit}")
                .at("06:50")
                .commitNothing()
                .at("08:00")
                .story())
        .containsExactly("07:50 opened stale warning");
  }

  @Test
  void withoutAHoldDownEachLapseIsAnIncidentOfItsOwn() {
    Timeline orders = orders(HOURLY).at("07:10").load().at("08:20").load();

    assertThat(orders.story()).hasSize(4);
    assertThat(orders.transitions().stream().map(each -> each.incident().id()).distinct())
        .hasSize(2);
  }

  @Test
  void aHoldDownMakesAFlappingTableOneIncident() {
    Timeline orders =
        orders(HOURLY + "hold-down: 90m").at("07:10").load().at("08:20").load().at("09:30").load();

    assertThat(orders.at("10:15").load().at("11:10").story())
        .containsExactly("07:00 opened stale warning", "11:00 resolved stale recovered");
  }

  @Test
  void anOutageNeitherOpensNorEscalatesNorResolves() {
    assertThat(orders(HOURLY).at("06:30").fail(true).at("09:00").read().restore().story())
        .containsExactly("09:00 opened stale warning");
    assertThat(
            orders(ESCALATING + "hold-down: 10m")
                .at("07:10")
                .load()
                .fail(true)
                .at("12:00")
                .read()
                .story())
        .containsExactly("07:00 opened stale warning");
  }

  @Test
  void aTableIsUnreadableOnlyAfterItsGrace() {
    Timeline orders = orders("unreadable-after: 5m").at("06:10").fail(false).at("06:14").restore();

    assertThat(orders.at("06:20").fail(false).at("06:40").restore().story())
        .containsExactly("06:25 opened unreadable warning", "06:40 resolved unreadable recovered");
  }

  @Test
  void anAcknowledgementIsKeptWithItsNoteThroughAnEscalation() {
    Timeline orders = orders(ESCALATING).at("07:05").acknowledge("rerunning").at("09:30");

    assertThat(orders.story())
        .containsExactly(
            "07:00 opened stale warning",
            "07:05 acknowledged stale warning",
            "09:00 updated stale critical");
    assertThat(orders.open().get(0).actions())
        .containsExactly(Action.of(Action.Kind.ACKNOWLEDGE, Timeline.time("07:05"), "rerunning"));
  }

  @Test
  void aSnoozeHoldsBackAnEscalationUntilItEnds() {
    Timeline orders = orders(ESCALATING).at("07:05").snooze("11:00").at("10:00").read().at("12:00");

    assertThat(orders.story())
        .containsExactly(
            "07:00 opened stale warning",
            "07:05 updated stale warning",
            "11:00 updated stale critical");
    assertThat(orders.open().get(0).snoozedUntil()).isNull();
  }

  @Test
  void theEndOfASnoozeIsNewsEvenIfNothingElseChanged() {
    assertThat(orders(HOURLY).at("07:05").snooze("08:00").at("09:00").story())
        .endsWith("08:00 updated stale warning");
  }

  @Test
  void aSnoozeUntilATimeThatHasPassedEndsTheSnoozeInOneStep() {
    Timeline orders = orders(HOURLY).at("07:05").snooze("11:00").at("07:10").snooze("07:10");

    assertThat(orders.open().get(0).snoozedUntil()).isNull();
    assertThat(orders.at("12:00").story()).hasSize(3);
  }

  @Test
  void aSnoozedIncidentStillResolves() {
    assertThat(orders(HOURLY).at("07:05").snooze("11:00").at("07:30").load().story())
        .endsWith("07:30 resolved stale recovered");
  }

  @Test
  void aSnoozedPatternHoldsBackOpeningsOfTheTablesThatMatch() {
    assertThat(orders(HOURLY).snoozePattern("lake.sales.*", "09:00").at("10:00").story())
        .containsExactly("09:00 opened stale warning");
    assertThat(orders(HOURLY).snoozePattern("lake.finance.*", "09:00").at("10:00").story())
        .containsExactly("07:00 opened stale warning");
  }

  @Test
  void troubleThatEndsWithinASnoozedPatternIsNeverHeardOf() {
    assertThat(orders(HOURLY).snoozePattern("**", "09:00").at("08:30").load().at("09:20").story())
        .isEmpty();
  }

  @Test
  void aPatternsSnoozeCanBeEndedEarly() {
    assertThat(
            orders(HOURLY)
                .snoozePattern("**", "12:00")
                .at("08:00")
                .snoozePattern("**", "08:00")
                .story())
        .containsExactly("08:00 opened stale warning");
  }

  @Test
  void driftGrowsWithEachBrokenColumnAndEndsWhenUndone() {
    Timeline orders = orders("").at("07:00").columns("id", "sum").read().at("07:30").read();
    orders.at("08:00").columns("key", "sum").read().at("09:00").columns("id", "total").read();

    assertThat(orders.story())
        .containsExactly(
            "07:00 opened schema_drift warning",
            "08:00 updated schema_drift warning",
            "09:00 resolved schema_drift recovered");
  }

  @Test
  void anAcceptedSchemaIsTheNewBaseline() {
    Timeline orders =
        orders("hold-down: 1h").at("07:00").columns("id", "sum").read().at("07:10").accept(1);
    orders.at("07:20").read().at("08:00").columns("id", "total").read();

    assertThat(orders.story())
        .containsExactly(
            "07:00 opened schema_drift warning",
            "07:10 resolved schema_drift accepted",
            "08:00 opened schema_drift warning");
    assertThat(orders.transitions().get(1).incident().actions())
        .extracting(Action::note)
        .containsExactly("planned");
  }

  @Test
  void acceptingDoesNotCoverAChangeThatTheOperatorHasNotSeen() {
    Timeline orders = orders("").columns("id", "sum").read().columns(null, "sum").read().accept(1);

    assertThat(orders.open()).hasSize(1);
  }

  @Test
  void acceptingDoesNotCoverAChangeThatCameInAQuietTime() {
    Timeline snoozed = orders("").columns("id", "sum").read().snooze("11:00");
    assertThat(snoozed.columns(null, "sum").read().accept(2).open()).hasSize(1);
    assertThat(snoozed.transitions()).as("the opening and the snooze").hasSize(2);
    assertThat(snoozed.accept(3).open()).isEmpty();

    Timeline inWindow =
        orders("maintenance: [{cron: '0 8 * * *', duration: 2h}]").columns("id", "sum").read();
    assertThat(inWindow.at("08:30").columns(null, "sum").read().accept(1).open())
        .singleElement()
        .extracting(Incident::summary)
        .asString()
        .contains("`id` was dropped");
  }

  @Test
  void stalenessCannotBeAccepted() {
    assertThat(orders(HOURLY).at("07:10").accept(null).open()).hasSize(1);
  }

  @Test
  void rulesChooseWhichChangesBreak() {
    assertThat(orders("").columns("id", "total", "tax").read().story()).isEmpty();
    assertThat(orders("drift: {breaking: added}").columns("id", "total", "tax").read().story())
        .hasSize(1);
    assertThat(orders("drift: {harmless: renamed}").columns("id", "sum").read().story()).isEmpty();
    assertThat(orders("drift: {ignore: 'tot*'}").columns("id").read().story()).isEmpty();
    assertThat(orders("drift: off").columns("id").read().story()).isEmpty();
  }

  @Test
  void aDropReplacesOtherIncidentsAndEndsWhenAcceptedOrUndone() {
    assertThat(orders(HOURLY).at("07:30").drop().at("08:00").accept(null).story())
        .containsExactly(
            "07:00 opened stale warning",
            "07:31 resolved stale superseded",
            "07:31 opened dropped warning",
            "08:00 resolved dropped accepted");
    assertThat(orders("").at("07:30").drop().at("08:00").restore().story())
        .endsWith("08:00 resolved dropped recovered");
  }

  @Test
  void whatIsWrongAtFirstSightIsPreexistingButItsSchemaHistoryIsNoDrift() {
    Timeline orders =
        new Timeline("lake.sales.orders", ESCALATING, "01:00").columns("id").at("06:00").read();

    assertThat(orders.story()).containsExactly("06:00 opened stale critical");
    assertThat(orders.open().get(0).preexisting()).isTrue();
    assertThat(orders.load().at("07:30").open().get(0).preexisting()).isFalse();
  }

  @Test
  void anIncidentEndsWithItsRuleOrItsTable() {
    assertThat(orders(HOURLY + "hold-down: 1h").at("07:30").rule("hold-down: 1h").story())
        .endsWith("07:30 resolved stale unwatched");
    assertThat(orders(HOURLY).at("07:30").unwatch().story())
        .endsWith("07:30 resolved stale unwatched");
  }

  @Test
  void whoeverHeardOfTheOpeningHearsOfTheEnd() {
    Timeline orders =
        orders(HOURLY + "notify: ops").at("07:30").rule(HOURLY + "notify: chat").load();

    assertThat(orders.transitions())
        .extracting(each -> each.incident().receivers())
        .containsExactly(List.of("ops"), List.of("ops", "chat"), List.of("ops", "chat"));
  }

  @Test
  void aNewTeamIsATransitionThatNamesTheOldOne() {
    Transition moved =
        orders(HOURLY + "team: a").at("07:30").rule(HOURLY + "team: b").transitions().get(1);

    assertThat(List.of(moved.before().team(), moved.incident().team())).containsExactly("a", "b");
  }
}
