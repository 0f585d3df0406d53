package io.bergwatch.pipeline.notify;

import java.time.Instant;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** This process's delivery statistics for one receiver. A change of its settings keeps them. */
final class DeliveryStats {
  private static final Logger LOG = Logger.getLogger(DeliveryStats.class);

  private static final int MAX_REFUSED_OFFSETS = 10_000;

  private final NavigableSet<Long> refusedOffsets = new TreeSet<>();
  private final ReceiverStatusBuilder status;
  private long position;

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
      status.refused(before.refused() + 1).lastError(refusal.reason());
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

  synchronized void reached(long offset) {
    position = offset;
  }

  synchronized void refused(List<Long> offsets) {
    refusedOffsets.addAll(offsets);
    while (refusedOffsets.size() > MAX_REFUSED_OFFSETS) {
      refusedOffsets.pollFirst();
    }
  }

  synchronized Delivery.State stateOf(long offset) {
    if (refusedOffsets.contains(offset)) {
      return Delivery.State.REFUSED;
    }
    if (offset < position) {
      return Delivery.State.SENT;
    }
    return status.build().lastError() == null ? Delivery.State.PENDING : Delivery.State.RETRYING;
  }

  synchronized ReceiverStatus status(String type) {
    return status.type(type).build();
  }
}
