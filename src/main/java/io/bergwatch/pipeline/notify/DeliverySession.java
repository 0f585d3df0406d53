package io.bergwatch.pipeline.notify;

import io.bergwatch.pipeline.notify.IncidentLog.Checkpoint;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Delivery to one receiver, while this replica owns its partition: send, then commit. */
final class DeliverySession {
  /** Beyond this many transitions, a backlog stays on Kafka. */
  private static final int MAX_IN_MEMORY = 20_000;

  /** The offset of the open incidents that a new receiver gets first. It is before all others. */
  private static final long REPLAY_OFFSET = -1;

  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration IDLE_TICK = Duration.ofMillis(500);

  private record Attempt(Message message, CompletableFuture<Reply> reply) {}

  private final IncidentLog log;
  private final Receiver receiver;
  private final Outbox outbox;
  private final DeliveryStats stats;
  private final Clock clock;
  private Checkpoint committed;
  private long committedAtNanos = System.nanoTime();
  private @Nullable Attempt attempt;
  private Instant endFetchedAt = Instant.EPOCH;
  private long end;

  DeliverySession(
      IncidentLog log,
      Receiver receiver,
      ReceiverFilter filter,
      DeliveryStats stats,
      Notifier.Context context) {
    this.log = log;
    this.receiver = receiver;
    this.outbox = new Outbox(receiver, filter);
    this.stats = stats;
    this.clock = context.clock();
    committed = log.committed().orElseGet(() -> new Checkpoint(log.end(), true));
    log.commit(committed);
    log.seek(committed.offset());
    if (committed.replayPending()) {
      var replay = new OpenIncidentReplay(committed.offset(), context.openIncidents().get());
      log.replay(replay);
      replay.openings().forEach(opening -> outbox.add(REPLAY_OFFSET, opening, clock.instant()));
    } else if (receiver.tracksOpenIncidents()) {
      // These may be ahead of the offset; the transitions in between correct that.
      context.openIncidents().get().forEach(outbox::track);
    }
  }

  /** Sends what is due and reads more. Returns false if another replica may have taken over. */
  boolean step() throws InterruptedException {
    if (attempt == null) {
      outbox.next(clock.instant()).ifPresent(this::begin);
    }
    Duration wait = pollTimeout();
    awaitReply(TICK);
    boolean hasRoom = outbox.backlog() < MAX_IN_MEMORY;
    List<TransitionQueue.Entry> read = log.poll(hasRoom, wait);
    if (log.checkRevoked()) {
      return false;
    }
    read.forEach(entry -> outbox.add(entry.offset(), entry.transition(), clock.instant()));
    stats.delivering(
        outbox.backlog() + (hasRoom ? 0 : unread()),
        outbox.oldest().map(entry -> entry.transition().at()).orElse(null));
    // A commit is slower than a nearby receiver, so a burst is committed only once per tick.
    if (outbox.backlog() == 0 || System.nanoTime() - committedAtNanos >= TICK.toNanos()) {
      commitProgress();
    }
    if (outbox.backlog() == 0) {
      log.checkNotBlocked();
    }
    return true;
  }

  private Duration pollTimeout() {
    if (attempt != null) {
      return Duration.ZERO;
    }
    return outbox.backlog() > 0 ? TICK : IDLE_TICK;
  }

  private void begin(Message message) {
    if (receiver.tracksOpenIncidents()) {
      // A replica that is cut off from Kafka must not keep firing alerts that another has resolved.
      log.commit(committed);
    }
    attempt = new Attempt(message, receiver.send(message, clock.instant()));
  }

  private void awaitReply(Duration timeout) throws InterruptedException {
    if (attempt == null) {
      return;
    }
    try {
      Reply reply = attempt.reply().get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      stats.count(attempt.message(), reply, clock.instant());
      if (reply instanceof Reply.Refused) {
        stats.refused(outbox.offsetsInFlight());
      }
      outbox.onReply(reply, clock.instant());
      attempt = null;
    } catch (TimeoutException e) {
      // Still in flight. The next step checks again.
    } catch (ExecutionException e) {
      throw new IllegalStateException("An attempt ended without a reply", e);
    }
  }

  /** An upper bound, because other receivers' transitions and Kafka's markers count too. */
  private long unread() {
    if (Duration.between(endFetchedAt, clock.instant()).abs().toSeconds() >= 5) {
      end = log.end();
      endFetchedAt = clock.instant();
    }
    return Math.max(0, end - log.position());
  }

  private void commitProgress() {
    long offset = outbox.oldest().map(TransitionQueue.Entry::offset).orElseGet(log::position);
    if (offset == REPLAY_OFFSET) {
      return;
    }
    Checkpoint reached = new Checkpoint(offset, false);
    if (!reached.equals(committed)) {
      log.commit(reached);
      committed = reached;
      committedAtNanos = System.nanoTime();
    }
    stats.reached(offset);
  }

  /** Waits briefly for a request in flight, so that the receiver does not get a duplicate. */
  void finish() throws InterruptedException {
    awaitReply(Duration.ofSeconds(1));
    commitProgress();
  }
}
