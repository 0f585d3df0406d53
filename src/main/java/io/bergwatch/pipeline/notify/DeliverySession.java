package io.bergwatch.pipeline.notify;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.pipeline.notify.IncidentLog.Place;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Delivery to one receiver, for as long as this replica holds its place: send, then commit. */
final class DeliverySession {
  /** Beyond this many transitions, a backlog stays on Kafka. */
  private static final int MOST_IN_MEMORY = 20_000;

  /** The offset under which a newcomer's openings wait: before all others. */
  private static final long INTRODUCTION = -1;

  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration IDLE_TICK = Duration.ofMillis(500);

  private record Attempt(Message message, CompletableFuture<Reply> reply) {}

  private final IncidentLog log;
  private final Receiver receiver;
  private final Outbox outbox;
  private final DeliveryStats tally;
  private final Clock clock;
  private Place committed;
  private long committedAtNanos = System.nanoTime();
  private @Nullable Attempt attempt;
  private Instant countedAt = Instant.EPOCH;
  private long end;

  DeliverySession(
      IncidentLog log,
      Receiver receiver,
      ReceiverFilter audience,
      Supplier<List<Incident>> openIncidents,
      DeliveryStats tally,
      Clock clock) {
    this.log = log;
    this.receiver = receiver;
    this.outbox = new Outbox(receiver, audience);
    this.tally = tally;
    this.clock = clock;
    committed = log.committed().orElseGet(() -> new Place(log.end(), true));
    log.commit(committed);
    log.seek(committed.offset());
    if (committed.newcomer()) {
      OpenIncidentReplay introduction =
          new OpenIncidentReplay(committed.offset(), openIncidents.get());
      log.replay(introduction);
      introduction
          .openings()
          .forEach(opening -> outbox.add(INTRODUCTION, opening, clock.instant()));
    } else if (receiver.mirrors()) {
      // These may be ahead of the offset; the transitions in between put that right.
      openIncidents.get().forEach(outbox::recall);
    }
  }

  /** Does what is due, and waits a moment for more. False once the place may have been lost. */
  boolean step() throws InterruptedException {
    if (attempt == null) {
      outbox.next(clock.instant()).ifPresent(this::begin);
    }
    Duration wait = waitForNews();
    awaitReply(TICK);
    boolean room = outbox.backlog() < MOST_IN_MEMORY;
    List<TransitionQueue.Entry> read = log.poll(room, wait);
    if (log.changedHands()) {
      return false;
    }
    read.forEach(entry -> outbox.add(entry.offset(), entry.transition(), clock.instant()));
    tally.delivering(
        outbox.backlog() + (room ? 0 : unread()),
        outbox.oldest().map(entry -> entry.transition().at()).orElse(null));
    // A commit takes longer than a nearby receiver does, so a burst gets one for each tick.
    if (outbox.backlog() == 0 || System.nanoTime() - committedAtNanos >= TICK.toNanos()) {
      commitProgress();
    }
    if (outbox.backlog() == 0) {
      log.checkNotBlocked();
    }
    return true;
  }

  private Duration waitForNews() {
    if (attempt != null) {
      return Duration.ZERO;
    }
    return outbox.backlog() > 0 ? TICK : IDLE_TICK;
  }

  private void begin(Message message) {
    if (receiver.mirrors()) {
      // A replica that is cut off from Kafka must not go on firing what another has resolved.
      log.commit(committed);
    }
    attempt = new Attempt(message, receiver.send(message, clock.instant()));
  }

  private void awaitReply(Duration patience) throws InterruptedException {
    if (attempt == null) {
      return;
    }
    try {
      Reply reply = attempt.reply().get(patience.toMillis(), TimeUnit.MILLISECONDS);
      tally.count(attempt.message(), reply, clock.instant());
      if (reply instanceof Reply.Refused) {
        tally.refused(outbox.offsetsUnderWay());
      }
      outbox.settle(reply, clock.instant());
      attempt = null;
    } catch (TimeoutException e) {
      // Still under way: the next step looks again.
    } catch (ExecutionException e) {
      throw new IllegalStateException("An attempt ended without a reply", e);
    }
  }

  /** At most this many, since other receivers' transitions and Kafka's markers count too. */
  private long unread() {
    if (Duration.between(countedAt, clock.instant()).abs().toSeconds() >= 5) {
      end = log.end();
      countedAt = clock.instant();
    }
    return Math.max(0, end - log.position());
  }

  private void commitProgress() {
    long offset = outbox.oldest().map(TransitionQueue.Entry::offset).orElseGet(log::position);
    if (offset == INTRODUCTION) {
      return;
    }
    Place reached = new Place(offset, false);
    if (!reached.equals(committed)) {
      log.commit(reached);
      committed = reached;
      committedAtNanos = System.nanoTime();
    }
    tally.reached(offset);
  }

  /** Gives an attempt that is under way a moment to end, which spares the receiver a repeat. */
  void finish() throws InterruptedException {
    awaitReply(Duration.ofSeconds(1));
    commitProgress();
  }
}
