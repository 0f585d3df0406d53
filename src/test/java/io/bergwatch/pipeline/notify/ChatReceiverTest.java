package io.bergwatch.pipeline.notify;

import static io.bergwatch.pipeline.notify.OutboxFixture.ESCALATING;
import static io.bergwatch.pipeline.notify.OutboxFixture.STALE;
import static io.bergwatch.pipeline.notify.OutboxFixture.preexisting;
import static io.bergwatch.pipeline.notify.OutboxFixture.stale;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.engine.Timeline;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChatReceiverTest {
  private final OutboxFixture slack = new OutboxFixture("type: slack");

  @Test
  void fiveHundredStaleTablesAreOneMessageThatNamesTheWorstAndLinksToTheRest() {
    for (int index = 0; index < 499; index++) {
      slack.publish(stale("lake.sales.t" + index, STALE + "team: R&D")).pass(0.1);
    }
    slack.publish(stale("lake.sales.worst", STALE + "team: R&D\nseverity: critical")).pass(120);

    assertThat(slack.texts("/text")).containsExactly("Opened: 500 stale tables in lake.sales");
    JsonNode blocks = slack.messages().get(0).get("blocks");
    assertThat(blocks.at("/1/text/text").asText()).startsWith("lake.sales.worst: ");
    assertThat(blocks.get(blocks.size() - 1).at("/text/text").asText())
        .isEqualTo(
            "<"
                + OutboxFixture.BASE
                + "/incidents?team=R%26D&amp;kind=stale&amp;namespace=lake.sales|and 490 others>");
  }

  @Test
  void theRestOfManyEndingsAreAmongTheResolved() {
    IntStream.range(0, 11).forEach(n -> slack.publish(stale("lake.t" + n, STALE).load()));

    assertThat(slack.pass(40).messages().get(0).toString())
        .contains("namespace=lake&amp;status=resolved|and 1 other>");
  }

  @Test
  void groupsByTeamNamespaceAndKindAtOneMessageASecond() {
    Stream.of("lake.sales.a", "lake.sales.b", "lake.hr.a")
        .forEach(table -> slack.publish(stale(table, STALE)));
    slack.publish(stale("lake.sales.c", STALE + "team: other"));
    slack.publish(stale("lake.sales.d", "notify: ops").columns("id").read()).pass(60);

    assertThat(slack.texts("/text"))
        .containsExactly(
            "Opened: 2 stale tables in lake.sales",
            "Opened: lake.hr.a (stale)",
            "Opened: lake.sales.c (stale)",
            "Opened: lake.sales.d (schema drift)");
    assertThat(slack.seconds()).containsExactly(30.0, 31.0, 32.0, 33.0);
  }

  @Test
  void troubleInManyNamespacesIsOneMessageForEachTeam() {
    IntStream.range(0, 40)
        .forEach(n -> slack.publish(stale("lake.n" + n + ".t", STALE + "team: t" + n % 2)));

    assertThat(slack.pass(60).texts("/text"))
        .containsExactly("Opened: 20 stale tables in lake", "Opened: 20 stale tables in lake");
  }

  @Test
  void aSteadyTrickleIsNotHeldUpForEver() {
    IntStream.range(0, 10).forEach(n -> slack.publish(stale("lake.t" + n, STALE)).pass(20));

    assertThat(slack.seconds()).startsWith(60.0);
  }

  @Test
  void whatIsWrongAtFirstInstallIsOneDigestThoughFindingItTakesMinutes() {
    IntStream.range(0, 8)
        .forEach(
            n -> slack.publish(preexisting("lake.n" + n + ".t", STALE + "team: t" + n)).pass(45));

    assertThat(slack.pass(60).texts("/text"))
        .containsExactly("Already wrong when first seen: 8 stale tables in lake");
  }

  @Test
  void anEndingNeverOvertakesItsOpeningInTheDigest() {
    slack.publish(preexisting("lake.a", STALE).load()).pass(120);

    assertThat(slack.texts("/text")).containsExactly("Resolved: lake.a (stale)");
  }

  @Test
  void reportsEachChangeOfAnIncidentButNotANewReceiver() {
    Timeline table = stale("lake.a", ESCALATING);
    slack.publish(table).pass(40);
    slack.publish(table.rule(ESCALATING.replace("ops", "[ops, chat]"))).pass(40);
    slack.publish(table.acknowledge("on it")).pass(40);
    slack.publish(table.snooze("08:00")).pass(40);
    slack.publish(table.at("08:30")).pass(40);
    slack.publish(table.at("09:30")).pass(40);
    slack.publish(table.load()).pass(40);

    assertThat(slack.texts("/text"))
        .map(title -> title.replace(": lake.a (stale)", ""))
        .containsExactly(
            "Opened",
            "Acknowledged",
            "Snoozed",
            "Still open after a snooze",
            "Escalated",
            "Resolved");
    assertThat(slack.texts("/blocks/1/text/text").get(1)).contains("on it");
    assertThat(slack.outbox.backlog()).isZero();
  }

  @Test
  void slackShowsNamesAsPlainText() {
    slack
        .publish(
            stale("lake.<!here>.*t*", "notify: ops\nteam: <@U1>")
                .columns("id", "<!channel> <a|b>")
                .read())
        .pass(40);

    JsonNode message = slack.messages().get(0);
    assertThat(message.toString()).doesNotContain("<!", "<@", "<a").contains("&lt;!channel&gt;");
    assertThat(message.findParents("verbatim"))
        .allSatisfy(
            markup ->
                assertThat(markup.get("text").asText()).matches("<https://[^<>|]+\\|Details>"));
    assertThat(message.findValuesAsText("type").stream().filter("mrkdwn"::equals)).hasSize(1);
  }

  @Test
  void teamsShowsNamesAsTextRunsWhichHaveNoMarkdown() {
    OutboxFixture teams =
        new OutboxFixture("type: teams")
            .publish(stale("lake.t", "notify: ops").columns("id", "[a](b)").read());

    JsonNode message = teams.pass(40).messages().get(0);
    assertThat(message.findParents("text"))
        .allSatisfy(holder -> assertThat(holder.get("type").asText()).isEqualTo("TextRun"))
        .anySatisfy(holder -> assertThat(holder.get("text").asText()).contains("[a](b)"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"&", "表", "😀", "x"})
  void theLongestNamesStayWithinEachLimit(String letter) {
    OutboxFixture teams = new OutboxFixture("type: teams");
    String name = letter.repeat(5000);
    for (int index = 0; index < 30; index++) {
      Timeline table =
          stale("lake." + name + ".t" + index, "notify: ops").columns(name + 1, name + 2).read();
      slack.publish(table);
      teams.publish(table);
    }

    JsonNode message = slack.pass(40).messages().get(0);
    assertThat(message.get("blocks").size()).isBetween(4, 50);
    assertThat(message.at("/blocks/0/text/text").asText())
        .hasSizeLessThanOrEqualTo(150)
        .doesNotContainPattern("&\\w*…");
    assertThat(message.get("blocks").findValues("text"))
        .allMatch(text -> text.asText().length() <= 3000);
    assertThat(teams.pass(40).messages().get(0).toString().length() * 2).isLessThan(28_000);
  }

  @Test
  void aReminderSaysThatItIsOne() {
    Timeline table = stale("lake.a", STALE + "repeat: 1h");
    OutboxFixture chat = new OutboxFixture("type: slack, group-wait: 0s").publish(table).pass(2);

    assertThat(chat.publish(table.at("08:30")).pass(2).texts("/text"))
        .endsWith("Still open, and not acknowledged: lake.a (stale)");
  }
}
