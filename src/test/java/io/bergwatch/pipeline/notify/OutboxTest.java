package io.bergwatch.pipeline.notify;

import static io.bergwatch.pipeline.notify.OutboxFixture.ESCALATING;
import static io.bergwatch.pipeline.notify.OutboxFixture.STALE;
import static io.bergwatch.pipeline.notify.OutboxFixture.stale;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.engine.Timeline;
import io.bergwatch.model.incident.DeliveryOutcome;
import java.time.Duration;
import java.util.HashSet;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private static final Reply DOWN = new Reply.Failed("down", Duration.ZERO);

  private final OutboxFixture hook = new OutboxFixture("type: webhook");

  @Test
  void backsOffToHalfAMinuteWithTheSameMessageAndThenCatchesUpInOrder() {
    hook.answer(DOWN).publish(stale("lake.a", STALE).acknowledge("").load()).pass(100);

    assertThat(hook.seconds()).containsExactly(0.0, 1.0, 3.0, 7.0, 15.0, 31.0, 61.0, 91.0);
    assertThat(new HashSet<>(hook.messages())).hasSize(1);
    assertThat(hook.outbox.backlog()).isEqualTo(3);

    hook.answer(new Reply.Accepted()).pass(30);

    assertThat(hook.texts("/data/state")).endsWith("open", "acknowledged", "resolved");
    assertThat(hook.outbox.backlog()).isZero();
    assertThat(hook.outbox.oldest()).isEmpty();
  }

  @Test
  void waitsAsLongAsRetryAfterSays() {
    hook.answer(new Reply.Failed("busy", Duration.ofMinutes(2)))
        .publish(stale("lake.a", STALE))
        .pass(130);

    assertThat(hook.seconds()).containsExactly(0.0, 120.0);
  }

  @Test
  void skipsARefusedMessage() {
    hook.answer(new Reply.Refused("bad"))
        .publish(stale("lake.a", STALE))
        .publish(stale("lake.b", STALE))
        .pass(60);

    assertThat(hook.texts("/subject")).containsExactly("lake.a", "lake.b");
    assertThat(hook.outcomes).map(DeliveryOutcome::reason).containsExactly("bad", "bad");
  }

  @Test
  void stopsForAReceiverThatIsGoneButKeepsItsBacklog() {
    hook.answer(new Reply.Gone("gone")).publish(stale("lake.a", STALE)).pass(600);

    assertThat(hook.messages()).hasSize(1);
    assertThat(hook.outbox.backlog()).isOne();
  }

  @Test
  void aReceiverGetsOnlyItsOwnIncidentsAndAnOpeningFirst() {
    String others = STALE.replace("ops", "chat");
    Timeline table = stale("lake.a", others).acknowledge("");

    assertThat(hook.publish(table).pass(1).messages()).isEmpty();
    assertThat(hook.publish(table.rule(STALE).load()).pass(1).texts("/type"))
        .containsExactly("bergwatch.incident.opened", "bergwatch.incident.resolved");
  }

  @Test
  void aReceiverOfCriticalIncidentsGetsTheEscalationAsAnOpening() {
    OutboxFixture pager = new OutboxFixture("type: webhook, min-severity: Critical");

    pager
        .publish(stale("lake.a", ESCALATING).load())
        .publish(stale("lake.b", ESCALATING).at("10:00").load())
        .pass(1);

    assertThat(pager.texts("/subject")).containsExactly("lake.b", "lake.b");
    assertThat(pager.texts("/data/state")).containsExactly("open", "resolved");
  }

  @Test
  void theOldestOffsetStaysWithADigestThatNewIncidentsOvertake() {
    OutboxFixture chat =
        new OutboxFixture("type: slack")
            .publish(OutboxFixture.preexisting("lake.old", STALE))
            .publish(stale("lake.new", STALE));

    assertThat(chat.pass(45).texts("/text")).containsExactly("Opened: lake.new (stale)");
    assertThat(chat.outbox.oldest().orElseThrow().offset()).isZero();
  }
}
