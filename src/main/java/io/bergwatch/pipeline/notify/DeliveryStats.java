package io.bergwatch.pipeline.notify;

import java.time.Duration;
import java.time.Instant;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** This process's delivery statistics for one receiver. A change of its settings keeps them. */
final class DeliveryStats {
  private static final Logger LOG = Logger.getLogger(DeliveryStats.class);

  /** An outcome may take this long to come back through Kafka. */
  private static final Duration OUTCOME_DELAY = Duration.ofSeconds(30);

  private final ReceiverStatusBuilder status;
  private Delivery.State waiting = Delivery.State.PENDING;
  private long position;
  private long settledPosition;
  private @Nullable Instant movedAt;

  DeliveryStats(String name) {
    status = ReceiverStatusBuilder.builder().name(name).type("");
  }

  synchronized void count(Message message, Reply reply, Instant now) {
    ReceiverStatus before = status.build();
    String name = before.name();
    if (reply instanceof Reply.Refused refusal) {
      LOG.errorf(
          "Receiver %s refused the message %s, which is skipped: %s",
          name, message, refusal.reason());
      status.refused(before.refused() + 1).lastError(null);
    } else if (reply instanceof Reply.Rejection failure) {
      if (!failure.reason().equals(before.lastError())) {
        LOG.warnf("Receiver %s is failing, and its messages are kept: %s", name, failure.reason());
      }
      status.failedAttempts(before.failedAttempts() + 1).lastError(failure.reason());
    } else {
      if (before.lastError() != null) {
        LOG.infof("Receiver %s recovered; delivering its backlog", name);
      }
      status.delivered(before.delivered() + 1).lastDeliveredAt(now).lastError(null);
    }
  }

  synchronized void delivering(long backlog, @Nullable Instant oldestPendingAt) {
    status.active(true).backlog(backlog).oldestPendingAt(oldestPendingAt);
  }

  synchronized void standby() {
    status.active(false).backlog(0).oldestPendingAt(null).lastError(null);
  }

  synchronized void waiting(Delivery.State state) {
    waiting = state;
  }

  synchronized void reached(Checkpoint checkpoint, Instant now) {
    long offset = checkpoint.replayPending() ? 0 : checkpoint.offset();
    waiting = checkpoint.waiting();
    if (movedAt == null || offset != position) {
      settledPosition = movedAt == null ? offset : settledPosition(now);
      position = offset;
      movedAt = now;
    }
  }

  /** For a step at that offset whose outcome is not recorded. */
  synchronized Delivery.State stateOf(long offset, Instant now) {
    return offset < settledPosition(now) ? Delivery.State.UNKNOWN : waiting;
  }

  private long settledPosition(Instant now) {
    return movedAt != null && now.isAfter(movedAt.plus(OUTCOME_DELAY)) ? position : settledPosition;
  }

  synchronized ReceiverStatus status(String type) {
    return status.type(type).build();
  }
}
