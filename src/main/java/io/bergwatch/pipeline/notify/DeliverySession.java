package io.bergwatch.pipeline.notify;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

import io.bergwatch.model.incident.DeliveryOutcome;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Delivery to one receiver, while this replica owns its partition: send, then commit. */
final class DeliverySession {
  /** Beyond this many transitions, a backlog stays on Kafka. */
  private static final int MAX_IN_MEMORY = 20_000;

  /** The offset of steps that are not read from the topic. It is before all others. */
  private static final long REPLAY_OFFSET = -1;

  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration IDLE_TICK = Duration.ofMillis(500);

  private record Attempt(Message message, CompletableFuture<Reply> reply) {}

  private final IncidentLog log;
  private final Receiver receiver;
  private final Outbox outbox;
  private final ReceiverFilter filter;
  private final SharedState shared;
  private final OutcomeRecorder recorder;
  private final Reconciler reconciler;
  private final DeliveryStats stats;
  private final Clock clock;
  private Checkpoint committed;
  private Checkpoint.@Nullable Mark newest;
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
    this.filter = filter;
    this.shared = context.shared();
    this.recorder = new OutcomeRecorder(filter.receiver(), shared);
    this.reconciler = new Reconciler(filter, shared, log::barrier);
    this.outbox = new Outbox(receiver, filter, recorder::add);
    this.stats = stats;
    this.clock = context.clock();
    shared.awaitLoaded();
    List<Incident> openNow = shared.openIncidents();
    StartingPoint start = StartingPoint.find(log, filter.receiver());
    committed = start.checkpoint();
    newest = committed.newest();
    log.commit(committed);
    log.seek(committed.offset());
    recallOpenIncidents(start, openNow);
  }

  private void recallOpenIncidents(StartingPoint start, List<Incident> openNow) {
    // An incident can stay open for longer than the topic retains its steps.
    boolean topicIsWhole = log.beginning() == 0;
    Map<String, Incident> notInTopic = new LinkedHashMap<>();
    openNow.stream()
        .filter(
            each -> committed.replayPending() || (!topicIsWhole && start.isOlderThanTopic(each)))
        .forEach(each -> notInTopic.put(each.id(), each));
    shared.deliveries().stream()
        .filter(each -> each.receivers().containsKey(filter.receiver()))
        .flatMap(each -> Stream.ofNullable(each.incident()))
        .forEach(each -> notInTopic.putIfAbsent(each.id(), each));
    Stream.concat(
            notInTopic.values().stream()
                .filter(not(start::isInTopic))
                .map(each -> Transition.opening(each.openedAt(), each)),
            start.open().stream())
        .filter(last -> filter.isNamedBy(last.incident()))
        .forEach(this::recall);
  }

  /**
   * An open incident that the receiver lacks is sent: it is new, or its min-severity was lowered.
   */
  private void recall(Transition last) {
    Incident incident = last.incident();
    boolean included = filter.includes(incident.routing());
    DeliveryOutcome outcome = shared.outcome(incident.id(), filter.receiver()).orElse(null);
    boolean recorded =
        outcome != null && (outcome.open() || outcome.sequence() >= incident.sequence());
    if (recorded ? requireNonNull(outcome).open() : included && !committed.replayPending()) {
      outbox.recall(last);
    } else if (!recorded
        || (included && requireNonNull(outcome).sequence() == incident.sequence())) {
      outbox.add(REPLAY_OFFSET, Transition.opening(last.at(), incident), clock.instant());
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
    // An earlier offset means that the topic has lost records. A new session finds out which.
    if (log.checkRevoked() || (!read.isEmpty() && read.get(0).offset() < committed.offset())) {
      return false;
    }
    for (TransitionQueue.Entry entry : read) {
      outbox.add(entry.offset(), entry.transition(), clock.instant());
      newest = Checkpoint.Mark.after(newest, entry);
    }
    stats.delivering(
        outbox.backlog() + (hasRoom ? 0 : unread()),
        outbox.oldest().map(entry -> entry.transition().at()).orElse(null));
    // A commit is slower than a nearby receiver, so a burst is committed only once per tick.
    if (outbox.backlog() == 0 || System.nanoTime() - committedAtNanos >= TICK.toNanos()) {
      commitProgress();
    }
    if (outbox.backlog() == 0) {
      log.checkNotBlocked();
      reconciler
          .missingSteps(outbox.told(), clock.instant())
          .forEach(step -> outbox.add(REPLAY_OFFSET, step, clock.instant()));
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

  private void commitProgress() throws InterruptedException {
    long offset = outbox.oldest().map(TransitionQueue.Queued::offset).orElseGet(log::position);
    stats.waiting(outbox.waiting());
    if (!recorder.flush()) {
      return;
    }
    Checkpoint reached =
        offset == REPLAY_OFFSET
            ? new Checkpoint(
                committed.offset(), committed.replayPending(), newest, outbox.waiting())
            : new Checkpoint(offset, false, newest, outbox.waiting());
    if (!reached.equals(committed)) {
      log.commit(reached);
      committed = reached;
      committedAtNanos = System.nanoTime();
    }
    stats.reached(reached, clock.instant());
  }

  /** Waits briefly for a request in flight, so that the receiver does not get a duplicate. */
  void finish() throws InterruptedException {
    awaitReply(Duration.ofSeconds(1));
    commitProgress();
  }
}
