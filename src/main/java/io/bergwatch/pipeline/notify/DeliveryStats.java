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

  private final String name;
  private final NavigableSet<Long> refusedOffsets = new TreeSet<>();
  private boolean active;
  private long backlog;
  private @Nullable Instant oldestPendingAt;
  private long delivered;
  private long refused;
  private long failedAttempts;
  private @Nullable Instant lastDeliveredAt;
  private @Nullable String lastError;
  private long position;

  DeliveryStats(String name) {
    this.name = name;
  }

  synchronized void count(Message message, Reply reply, Instant now) {
    if (reply instanceof Reply.Refused refusal) {
      refused++;
      lastError = refusal.reason();
      LOG.errorf(
          "Receiver %s refused the message %s, which is skipped: %s", name, message, lastError);
    } else if (reply instanceof Reply.Rejection failure) {
      if (!failure.reason().equals(lastError)) {
        LOG.warnf("Receiver %s is failing, and its messages are kept: %s", name, failure.reason());
      }
      failedAttempts++;
      lastError = failure.reason();
    } else {
      if (lastError != null) {
        LOG.infof("Receiver %s recovered; delivering its backlog", name);
      }
      delivered++;
      lastDeliveredAt = now;
      lastError = null;
    }
  }

  synchronized void delivering(long backlog, @Nullable Instant oldestPendingAt) {
    active = true;
    this.backlog = backlog;
    this.oldestPendingAt = oldestPendingAt;
  }

  synchronized void standby() {
    active = false;
    backlog = 0;
    oldestPendingAt = null;
    lastError = null;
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
    return lastError == null ? Delivery.State.PENDING : Delivery.State.RETRYING;
  }

  synchronized ReceiverStatus status(String type) {
    return new ReceiverStatus(
        name,
        type,
        active,
        backlog,
        oldestPendingAt,
        delivered,
        refused,
        failedAttempts,
        lastDeliveredAt,
        lastError);
  }
}
