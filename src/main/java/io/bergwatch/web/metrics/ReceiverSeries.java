package io.bergwatch.web.metrics;

import static io.bergwatch.web.metrics.Family.counter;
import static io.bergwatch.web.metrics.Family.gauge;

import io.bergwatch.pipeline.notify.ReceiverStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Delivery metrics. Only the replica that delivers to a receiver knows its backlog. */
final class ReceiverSeries {
  static void write(Exposition out, List<ReceiverStatus> receivers, Instant now) {
    Exposition.FamilyWriter<ReceiverStatus> each =
        out.forItems(
            receivers,
            receiver -> Labels.of("receiver", receiver.name()).and("type", receiver.type()));
    each.family(
        gauge("receiver_active", "1 on the replica that delivers to the receiver."),
        ReceiverStatus::active);
    each.family(
        gauge("receiver_backlog", "Incident transitions that wait for the receiver."),
        receiver -> receiver.active() ? receiver.backlog() : null);
    each.family(
        gauge("receiver_oldest_pending_seconds", "How long the oldest of those has waited."),
        receiver -> receiver.active() ? waited(receiver.oldestPendingAt(), now) : null);
    each.family(
        counter("receiver_delivered", "Messages that the receiver took."),
        ReceiverStatus::delivered);
    each.family(
        counter("receiver_refused", "Messages that the receiver turned down for good."),
        ReceiverStatus::refused);
    each.family(
        counter("receiver_failed_attempts", "Attempts to deliver that failed."),
        ReceiverStatus::failedAttempts);
  }

  private static Duration waited(@Nullable Instant since, Instant now) {
    return since == null || since.isAfter(now) ? Duration.ZERO : Duration.between(since, now);
  }
}
