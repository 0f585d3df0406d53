package io.bergwatch.pipeline.notify;

import static io.bergwatch.pipeline.notify.OutboxFixture.ESCALATING;
import static io.bergwatch.pipeline.notify.OutboxFixture.STALE;
import static io.bergwatch.pipeline.notify.OutboxFixture.stale;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.engine.Timeline;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PagerDutyTest {
  private static final String KEYS = "type: pagerduty, routing-key: R0UT1NGK3Y, group-wait: 1s";

  private final OutboxFixture pager = new OutboxFixture(KEYS);

  /** Each event as its action and a letter for its alert. */
  private static List<String> events(OutboxFixture desk) {
    List<String> alerts = desk.texts("/dedup_key").stream().distinct().toList();
    return desk.messages().stream()
        .map(
            event ->
                event.get("event_action").asText()
                    + " "
                    + (char) ('A' + alerts.indexOf(event.get("dedup_key").asText())))
        .toList();
  }

  @Test
  void aGroupIsOneAlertThatEndsWithItsLastIncident() {
    List<Timeline> tables =
        IntStream.range(0, 50).mapToObj(n -> stale("lake.sales.t" + n, STALE)).toList();
    tables.forEach(pager::publish);
    pager.pass(5);
    tables.stream().skip(1).forEach(table -> pager.publish(table.load()));

    assertThat(events(pager.pass(5))).containsExactly("trigger A");
    assertThat(pager.texts("/payload/summary").get(0))
        .startsWith("50 stale tables in lake.sales, the worst lake.sales.t0: ");
    assertThat(events(pager.publish(tables.get(0).load()).pass(5)))
        .containsExactly("trigger A", "resolve A");
  }

  @Test
  void anEscalationPagesAgainAndEndsTheWarningAtTwoCallsASecond() {
    Timeline table = stale("lake.a", ESCALATING);
    pager.publish(table).pass(5).publish(table.at("10:00")).pass(5).publish(table.load()).pass(5);

    assertThat(events(pager)).containsExactly("trigger A", "trigger B", "resolve A", "resolve B");
    assertThat(pager.seconds()).containsSequence(6.0, 6.5);
  }

  @Test
  void aNewTeamLeavesNoAlertBehind() {
    Timeline table = stale("lake.a", STALE + "team: a");
    pager.publish(table).pass(5).publish(table.rule(STALE + "team: b")).pass(5);

    assertThat(events(pager)).containsExactly("trigger A", "trigger B", "resolve A");
  }

  @Test
  void anAlertIsAcknowledgedOnceAllOfItsIncidentsAre() {
    Timeline one = stale("lake.a", STALE);
    Timeline other = stale("lake.b", STALE);

    assertThat(
            events(pager.publish(one).publish(other).pass(5).publish(one.acknowledge("")).pass(5)))
        .containsExactly("trigger A");
    assertThat(events(pager.publish(other.acknowledge("")).pass(5))).endsWith("acknowledge A");
  }

  @Test
  void theEndOfASnoozePagesAgain() {
    Timeline table = stale("lake.a", STALE);
    pager
        .publish(table)
        .pass(5)
        .publish(table.snooze("08:00"))
        .pass(5)
        .publish(table.at("08:30"))
        .pass(5);

    assertThat(events(pager))
        .containsExactly("trigger A", "acknowledge A", "resolve A", "trigger A");
  }

  @Test
  void afterARestartItKnowsWhoIsStillInAGroup() {
    Timeline one = stale("lake.a", STALE);
    Timeline other = stale("lake.b", STALE);
    Stream.of(one, other).forEach(table -> pager.outbox.recall(table.transitions().get(0)));

    pager.outbox.add(7, one.load().transitions().get(1), Timeline.time("07:00"));
    assertThat(events(pager.pass(5))).isEmpty();
    pager.outbox.add(8, other.load().transitions().get(1), Timeline.time("07:00"));
    assertThat(events(pager.pass(5))).containsExactly("resolve A");
  }

  @Test
  void whatIsWrongAtFirstInstallIsOneAlert() {
    IntStream.range(0, 20)
        .forEach(
            n ->
                pager.publish(
                    OutboxFixture.preexisting("lake.n" + n + ".t", STALE + "team: t" + n)));

    assertThat(events(pager.pass(30))).containsExactly("trigger A");
  }

  @Test
  void canPageForEachTable() {
    OutboxFixture each = new OutboxFixture(KEYS + ", group-by: [table, kind]");

    each.publish(stale("lake.a", STALE)).publish(stale("lake.b", STALE)).pass(5);

    assertThat(events(each)).containsExactly("trigger A", "trigger B");
  }

  @Test
  void theLongestNameStaysWithinTheLimits() {
    JsonNode event =
        pager.publish(stale("lake." + "n".repeat(9000) + ".t", STALE)).pass(5).messages().get(0);

    assertThat(event.at("/payload/summary").asText()).hasSize(1024);
    assertThat(event.get("dedup_key").asText()).hasSizeLessThan(255);
  }

  @Test
  void aReceiverThatIsRenamedInASnoozeEndsTheAlertAndPagesNobody() {
    Timeline table = stale("lake.a", STALE.replace("ops", "chat")).snooze("11:00").rule(STALE);

    assertThat(events(pager.publish(table).pass(5))).containsExactly("acknowledge A");
    assertThat(events(pager.publish(table.load()).pass(5)))
        .containsExactly("acknowledge A", "resolve A");
  }

  @Test
  void anIncidentKeepsItsAlertWhenItsTableMoves() {
    Timeline table = stale("lake.sales.a", STALE + "dropped: {after: 0s, enabled: off}");
    pager
        .publish(table)
        .pass(5)
        .publish(table.renameTo("lake.archive.a"))
        .pass(5)
        .publish(table.load())
        .pass(5);

    assertThat(events(pager)).containsExactly("trigger A", "resolve A");
  }
}
