package io.bergwatch.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Outage;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogOutageTest {
  private final List<String> story = new ArrayList<>();
  private StoredState catalog;

  private void heartbeat(String at, int shard, String onTimeThrough, String downSince) {
    Outage outage =
        downSince == null
            ? null
            : new Outage(
                new Problem(Reason.UNREACHABLE, "refused"),
                Timeline.time(downSince),
                Duration.between(Timeline.time(downSince), Timeline.time(at)),
                false);
    Progress progress = new Progress(shard, 250, Timeline.time(onTimeThrough), 0);
    Event event =
        new Event.Heartbeat(
            "lake",
            "rest",
            Timeline.time(at),
            Alerting.DEFAULT,
            Duration.ofMinutes(5),
            List.of(progress),
            outage,
            null,
            false,
            List.of());
    Outcome outcome = Monitor.apply(catalog, event).orElseThrow();
    catalog = outcome.state();
    outcome.transitions().forEach(transition -> story.add(Timeline.tell(transition)));
  }

  private void bothReplicas(String at, String onTimeThrough, String downSince) {
    heartbeat(at, 0, onTimeThrough, downSince);
    heartbeat(at, 1, onTimeThrough, downSince);
  }

  @Test
  void anOutageIsOnePageHoweverManyTablesAndReplicasSeeIt() {
    Timeline orders =
        new Timeline("lake.sales.orders", "freshness: {max-age: 20m}", "06:00").read();
    bothReplicas("06:00", "06:00", null);

    orders.at("06:01").fail(true);
    for (String at : List.of("06:01", "06:05", "06:07", "06:30")) {
      bothReplicas(at, "06:01", "06:01");
      orders.at(at).read();
    }
    assertThat(((CatalogStatus) catalog.status()).incidents().open().get(0).summary())
        .contains("500 tables", "refused");
    bothReplicas("06:40", "06:01", null);
    bothReplicas("06:41", "06:41", null);

    assertThat(story)
        .containsExactly(
            "06:07 opened catalog_unreachable critical",
            "06:40 resolved catalog_unreachable recovered");
    assertThat(orders.story()).isEmpty();
  }

  @Test
  void anOutageShorterThanTheGracePagesNobody() {
    bothReplicas("06:01", "06:01", "06:01");
    bothReplicas("06:05", "06:05", null);
    bothReplicas("06:10", "06:10", null);

    assertThat(story).isEmpty();
  }

  @Test
  void aHealthyReplicaDoesNotResolveAnothersOutage() {
    for (String at : List.of("06:01", "06:07", "06:08")) {
      heartbeat(at, 0, at, "06:01");
      heartbeat(at, 1, at, null);
    }

    assertThat(story).containsExactly("06:07 opened catalog_unreachable critical");
  }

  @Test
  void aTableThatStillFailsAfterTheOutageGetsAGraceOfItsOwn() {
    Timeline orders = new Timeline("lake.sales.orders", "", "06:00").read().fail(true);

    assertThat(orders.at("07:00").fail(false).at("08:00").story())
        .containsExactly("07:05 opened unreadable warning");
  }

  @Test
  void aShardThatNobodyPollsIsOnePage() {
    bothReplicas("06:00", "06:00", null);
    Stream.of("06:01", "06:07", "06:20").forEach(at -> heartbeat(at, 0, at, null));
    bothReplicas("06:21", "06:21", null);

    assertThat(story)
        .containsExactly("06:07 opened unobserved critical", "06:21 resolved unobserved recovered");
  }
}
