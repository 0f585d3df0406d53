package io.bergwatch.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.incident.Transition;
import org.junit.jupiter.api.Test;

class RoutineChangesTest {
  private static final String HOURLY = "freshness: {max-age: 1h}\n";

  private static Timeline orders(String rule) {
    return new Timeline("lake.sales.orders", rule, "06:00").read();
  }

  @Test
  void aNameThatComesBackInTimeLeavesItsIncidentsAlone() {
    Timeline orders =
        orders(HOURLY + "dropped: {after: 10m}").at("07:30").drop().at("07:39").restore();

    assertThat(orders.at("09:00").story()).containsExactly("07:00 opened stale warning");
  }

  @Test
  void aDropOpensAfterItsWaitAndIsForgottenAWeekLater() {
    assertThat(orders("dropped: {after: 10m}").at("07:00").drop().at("2026-03-20T00:00").story())
        .containsExactly(
            "07:10 opened dropped warning", "2026-03-09T07:10 resolved dropped expired");
  }

  @Test
  void withDroppedOffATableIsForgottenWithItsIncidents() {
    assertThat(orders(HOURLY + "dropped: off").at("07:30").drop().at("08:00").story())
        .containsExactly("07:00 opened stale warning", "07:31 resolved stale unwatched");
  }

  @Test
  void anExpectedSchemaChangeBecomesTheBaselineAndALaterOneDoesNot() {
    Timeline orders = orders("").expect("08:00").at("07:00").columns("id", "sum").read();

    assertThat(orders.at("09:00").columns("id", "total").read().story())
        .containsExactly("09:00 opened schema_drift warning");
  }

  @Test
  void aChangeThatWasMadeInTimeIsExpectedThoughItIsReadLate() {
    assertThat(
            orders("").expect("08:00").at("07:00").columns("id", "sum").at("12:00").read().story())
        .isEmpty();
    assertThat(
            orders("")
                .expect("08:00")
                .at("07:00")
                .columns("id", "sum")
                .at("09:00")
                .columns(null, "sum")
                .read()
                .open())
        .hasSize(1);
  }

  @Test
  void anAnnouncementDoesNotAcceptWhatWasBrokenBeforeIt() {
    assertThat(
            orders("")
                .columns("id", "sum")
                .read()
                .expect("08:00")
                .at("07:00")
                .columns(null, "sum")
                .read()
                .open())
        .hasSize(1);
  }

  @Test
  void anExpectedDropOpensNothing() {
    assertThat(orders("").expect("08:00").at("07:59").drop().at("12:00").story()).isEmpty();
    assertThat(orders("").expect("08:00").at("08:00").drop().at("12:00").story())
        .containsExactly("08:01 opened dropped warning");
  }

  @Test
  void aLooserRuleIsNoRecovery() {
    assertThat(
            orders(HOURLY + "hold-down: 1h").at("07:30").rule("freshness: {max-age: 9h}").story())
        .endsWith("07:30 resolved stale rule_changed");
    assertThat(
            orders(HOURLY)
                .at("07:30")
                .fail(true)
                .rule("freshness: {max-age: 9h}")
                .restore()
                .story())
        .endsWith("07:30 resolved stale rule_changed");
    assertThat(orders("").columns("id", "sum").read().rule("drift: {harmless: renamed}").story())
        .endsWith("06:00 resolved schema_drift rule_changed");
    assertThat(orders(HOURLY).at("07:30").rule("freshness: {max-age: 70m}").load().story())
        .endsWith("07:30 resolved stale recovered");
  }

  @Test
  void theFirstReleaseGetsNoResolutionThatItWouldSkip() {
    assertThat(
            orders(HOURLY)
                .besideFirstRelease()
                .at("07:30")
                .rule("freshness: {max-age: 9h}")
                .story())
        .endsWith("07:30 resolved stale unwatched");
  }

  @Test
  void turningDriftOffAndOnAcceptsNothing() {
    assertThat(
            orders("")
                .columns("id", "sum")
                .read()
                .at("07:00")
                .rule("drift: off")
                .at("08:00")
                .rule("")
                .story())
        .containsExactly(
            "06:00 opened schema_drift warning",
            "07:00 resolved schema_drift unwatched",
            "08:00 opened schema_drift warning");
    assertThat(orders("drift: off").columns("id", "sum").read().rule("").open()).hasSize(1);
  }

  @Test
  void remindersComeUntilSomeoneAcknowledgesAndPauseInASnooze() {
    Timeline orders =
        orders(HOURLY + "repeat: 2h")
            .at("09:30")
            .snooze("14:00")
            .at("16:30")
            .acknowledge("")
            .at("23:00");

    assertThat(orders.transitions())
        .filteredOn(step -> Transition.REMINDER.equals(step.reason()))
        .map(Timeline::tell)
        .containsExactly("09:00 updated stale warning", "16:00 updated stale warning");
  }

  @Test
  void endingOneSnoozeLeavesTheOthers() {
    Timeline orders = orders(HOURLY).at("07:10").snooze("08:10");
    orders.snoozePatternAndIncidents("lake.**", "11:10").snoozePatternAndIncidents("**", "09:00");

    assertThat(
            orders
                .at("07:20")
                .snoozePatternAndIncidents("lake.**", "07:20")
                .open()
                .get(0)
                .snoozedUntil())
        .isEqualTo(Timeline.time("09:00"));
    assertThat(orders.snoozePatternAndIncidents("**", "07:20").open().get(0).snoozedUntil())
        .isEqualTo(Timeline.time("08:10"));
  }
}
