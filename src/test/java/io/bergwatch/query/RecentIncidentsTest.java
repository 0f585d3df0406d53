package io.bergwatch.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.engine.Timeline;
import io.bergwatch.kafka.TestBroker;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class RecentIncidentsTest {
  private final RecentIncidents recent =
      new RecentIncidents(
          TestBroker.cluster("127.0.0.1:1", "unused"),
          Clock.fixed(Timeline.time("09:00"), ZoneOffset.UTC));

  private static Timeline staleFrom(String table, String loadedAt) {
    return new Timeline(table, "freshness: {max-age: 1h}", loadedAt).read().at("09:00");
  }

  @Test
  void anUnreadTransitionIsBeyondEveryReceiver() {
    Timeline orders = staleFrom("lake.orders", "07:59");
    assertThat(recent.lastStepOf(orders.open().get(0)).offset()).isEqualTo(Long.MAX_VALUE);

    recent.put(orders.transitions().get(0), 7);
    assertThat(recent.lastStepOf(orders.open().get(0)).offset()).isEqualTo(7);
    assertThat(recent.lastStepOf(orders.acknowledge("mine").open().get(0)).offset())
        .isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void theOldestAreForgottenAndLieBeforeTheRest() {
    Timeline old = staleFrom("lake.old", "01:00");
    recent.put(old.transitions().get(0), 0);
    String resolution = Json.write(staleFrom("lake.orders", "06:00").load().transitions().get(1));

    for (int i = 1; i <= RecentIncidents.MAX_INCIDENTS; i++) {
      recent.put(parse(resolution.replaceFirst("\"id\":\"\\w+\"", "\"id\":\"" + i + "\"")), 10 + i);
    }

    assertThat(recent.resolved()).hasSize(RecentIncidents.MAX_INCIDENTS);
    assertThat(recent.byId(old.open().get(0).id())).isEmpty();
    assertThat(recent.lastStepOf(old.open().get(0)).offset()).isEqualTo(10);
  }

  private static Transition parse(String json) {
    try {
      return Json.MAPPER.readValue(json, Transition.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aStepThatASnoozeKeepsFromReceiversIsNotAwaited() {
    Timeline orders =
        new Timeline("lake.orders", "", "06:00").read().columns("id", "sum").read().snooze("11:00");
    recent.put(orders.transitions().get(1), 3);

    assertThat(recent.lastStepOf(orders.columns("key", "sum").read().open().get(0)))
        .isEqualTo(new RecentIncidents.LastStep(2, 3));
  }
}
