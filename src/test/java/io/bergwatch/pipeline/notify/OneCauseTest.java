package io.bergwatch.pipeline.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Golden;
import io.bergwatch.pipeline.lineage.SimulatedLake;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * One source feeds twenty tables of four teams, which go stale minutes apart, some before the
 * source.
 */
class OneCauseTest {
  private static final List<String> TWENTY =
      IntStream.range(10, 30).mapToObj(number -> "t" + number).toList();

  private final OutboxFixture slack = new OutboxFixture("chat", "type: slack");
  private final OutboxFixture pagerDuty =
      new OutboxFixture("pager", "type: pagerduty, routing-key: key-for-tests");
  private final OutboxFixture alertmanager =
      new OutboxFixture("hook", "type: alertmanager, resend-interval: 1h");
  private final OutboxFixture openLineage = new OutboxFixture("hook", "type: openlineage");
  private SimulatedLake lake;

  @BeforeEach
  void stopTheSource() {
    StringBuilder rules =
        new StringBuilder(
            """
        - {match: '**', notify: [chat, pager, hook], freshness: {max-age: 15m}}
        - {match: lake.db.source, team: ingest}
        """);
    for (int index = 0; index < TWENTY.size(); index++) {
      rules.append(
          "- {match: lake.db.%s, team: team%d, freshness: {max-age: %dm}, depends-on: lake.db.%s}\n"
              .formatted(
                  TWENTY.get(index),
                  index % 4,
                  5 + index,
                  index < 4 ? "source" : TWENTY.get(index - 3)));
    }
    lake =
        new SimulatedLake(rules.toString(), 1)
            .load("other", "source")
            .load(TWENTY.toArray(String[]::new));
    minutes(30, "other");
  }

  @Test
  void peopleGetOnePageAndOneNoteForEachTeam() {
    assertThat(lake.open()).hasSize(21);
    assertThat(pagerDuty.texts("/event_action")).containsExactly("trigger");
    assertThat(pagerDuty.texts("/payload/summary").get(0))
        .startsWith("lake.db.source (stale)")
        .contains("It feeds 20 tables (teams team0, team1, team2, team3)");
    assertThat(slack.texts("/text"))
        .hasSize(5)
        .filteredOn(text -> text.startsWith("Waiting on lake.db.source: "))
        .hasSize(4);
  }

  @Test
  void anUnrelatedFailureStillPages() {
    minutes(20);

    assertThat(pagerDuty.texts("/payload/summary"))
        .hasSize(2)
        .last()
        .asString()
        .startsWith("lake.db.other (stale)");
  }

  @Test
  void eachTeamHearsOnceThatItsWaitIsOver() {
    for (int loaded = 0; loaded <= TWENTY.size(); loaded += 4) {
      minutes(
          1,
          Stream.concat(Stream.of("other", "source"), TWENTY.stream().limit(loaded))
              .toArray(String[]::new));
    }

    assertThat(lake.open()).isEmpty();
    assertThat(pagerDuty.texts("/event_action")).containsExactly("trigger", "resolve");
    assertThat(slack.texts("/text"))
        .hasSize(10)
        .filteredOn(text -> text.startsWith("Resolved"))
        .hasSize(5);
    assertThat(
            openLineage.texts("/inputs/0/inputFacets/dataQualityAssertions/assertions/0/success"))
        .filteredOn("true"::equals)
        .hasSize(21);
  }

  @Test
  void aTableThatStaysStaleAfterTheRootRecoversPagesByItself() {
    minutes(
        8,
        Stream.concat(Stream.of("other", "source"), TWENTY.stream().skip(1))
            .toArray(String[]::new));

    assertThat(pagerDuty.texts("/event_action")).containsExactly("trigger", "resolve", "trigger");
    assertThat(pagerDuty.texts("/payload/summary").get(2))
        .startsWith("lake.db.t10 (stale)")
        .contains("its own job is at fault");
    assertThat(slack.texts("/text")).contains("Opened: lake.db.t10 (stale)");
  }

  @Test
  void alertmanagerGetsLabelsToInhibitBy() {
    List<JsonNode> labels =
        alertmanager.messages().stream()
            .flatMap(alerts -> alerts.findValues("labels").stream())
            .distinct()
            .toList();

    assertThat(labels)
        .hasSize(21)
        .allMatch(each -> each.get("root_table").asText().equals("lake.db.source"));
    assertThat(labels)
        .filteredOn(each -> !each.has("waiting"))
        .singleElement()
        .extracting(each -> each.get("table").asText())
        .isEqualTo("source");
  }

  @Test
  void openLineageGetsAFailedAssertionOnEachDataset() {
    assertThat(openLineage.messages()).hasSize(21);
    Golden.assertMatches(
        "receivers/openlineage.json", openLineage.messages().get(0).toPrettyString());
  }

  private void minutes(int count, String... loading) {
    for (int minute = 0; minute < count; minute++) {
      lake.minutes(1, loading);
      Stream.of(slack, pagerDuty, alertmanager, openLineage)
          .forEach(receiver -> receiver.publish(lake.transitions).pass(60));
      lake.transitions.clear();
    }
  }
}
