package io.bergwatch.pipeline.notify;

import static io.bergwatch.pipeline.notify.OutboxFixture.ESCALATING;
import static io.bergwatch.pipeline.notify.OutboxFixture.STALE;
import static io.bergwatch.pipeline.notify.OutboxFixture.stale;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.engine.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AlertmanagerTest {
  private final OutboxFixture manager = new OutboxFixture("type: alertmanager");

  private List<String> lastAlerts() {
    List<String> alerts = new ArrayList<>();
    for (JsonNode alert : manager.messages().get(manager.messages().size() - 1)) {
      alerts.add(
          alert.at("/labels/severity").asText()
              + " until "
              + alert.get("endsAt").asText().substring(11, 16));
    }
    return alerts;
  }

  @Test
  void repeatsAFiringAlertEachMinuteAndAnEndingForAQuarterOfAnHour() {
    Timeline table = stale("lake.a", STALE);

    manager.publish(table).pass(150);
    assertThat(manager.seconds()).containsExactly(0.0, 0.05, 60.05, 120.05);
    assertThat(lastAlerts()).containsExactly("warning until 13:02");

    manager.publish(table.load()).pass(3600);
    assertThat(lastAlerts()).containsExactly("warning until 07:02");
    assertThat(manager.seconds()).last().isEqualTo(17 * 60 + 0.05);
  }

  @Test
  void aNewSeverityEndsTheAlertWithTheOldLabels() {
    Timeline table = stale("lake.a", ESCALATING);

    manager.publish(table).pass(1).publish(table.at("10:00")).pass(1);

    assertThat(lastAlerts()).containsExactly("warning until 07:00", "critical until 13:00");
  }

  @Test
  void anOldEndingDoesNotEndTheNextIncidentOfTheSameTable() {
    Timeline table = stale("lake.a", STALE);

    manager
        .publish(table)
        .pass(1)
        .publish(table.load())
        .pass(1)
        .publish(table.at("09:00"))
        .pass(70);

    assertThat(lastAlerts()).containsExactly("warning until 13:01");
  }

  @Test
  void sendsManyAlertsInParts() {
    IntStream.range(0, 250).forEach(n -> manager.publish(stale("lake.t" + n, STALE)));

    assertThat(manager.pass(1).messages()).map(JsonNode::size).containsExactly(200, 50, 200, 50);
  }

  @Test
  void postsToEveryReplicaAndWaitsForNoneThatHangs() {
    try (Inbox hung = new Inbox().hang();
        Inbox broken = new Inbox().answer(503);
        Inbox healthy = new Inbox()) {
      String entry = "{type: alertmanager, timeout: 1h, url: ['%s', '%s/', '%s/api/v2/alerts']}";
      ReceiverSettings settings =
          TestConfiguration.receiver(entry.formatted(hung.url(), broken.url(), healthy.url()));

      assertThat(
              Receivers.create(settings, "")
                  .send(Message.of("id", List.of(), List.of()), Instant.now()))
          .succeedsWithin(Duration.ofMinutes(1))
          .isEqualTo(new Reply.Accepted());
      for (Inbox replica : List.of(hung, broken, healthy)) {
        await()
            .untilAsserted(
                () ->
                    assertThat(replica.attempts())
                        .map(Inbox.Request::path)
                        .containsExactly("/hook/api/v2/alerts"));
      }
    }
  }
}
