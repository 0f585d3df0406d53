package io.bergwatch.pipeline.notify;

import static java.util.Comparator.comparingLong;

import io.bergwatch.model.incident.DeliveryOutcome;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.pipeline.notify.TransitionQueue.Queued;
import io.bergwatch.support.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The transitions and messages that wait for one receiver, and when each is due. */
final class Outbox {
  private final Receiver receiver;
  private final ReceiverFilter filter;
  private final TransitionQueue regular;

  // The first scan of a catalog takes minutes, and its digest must not delay new incidents.
  private final TransitionQueue digest;
  private final Set<String> inDigest = new HashSet<>();

  private final Map<String, Incident> open = new LinkedHashMap<>();
  private final Map<String, Transition> told = new HashMap<>();
  private final Map<String, Reply> replies = new HashMap<>();
  private final BiConsumer<Incident, DeliveryOutcome> outcomes;
  private final Deque<Message> unsent = new ArrayDeque<>();
  private List<Queued> batch = List.of();
  private Instant notBefore = Instant.MIN;
  private int failures;
  private Delivery.State waiting = Delivery.State.PENDING;

  /** Each step that names the receiver has one outcome. */
  Outbox(Receiver receiver, ReceiverFilter filter, BiConsumer<Incident, DeliveryOutcome> outcomes) {
    this.outcomes = outcomes;
    this.receiver = receiver;
    this.filter = filter;
    Duration wait = receiver.limits().groupWait();
    regular = new TransitionQueue(wait, wait.multipliedBy(2));
    digest = new TransitionQueue(wait.multipliedBy(2), wait.multipliedBy(20));
  }

  /** The receiver got this step earlier, and takes its incident to be open. */
  void recall(Transition step) {
    told.put(step.incident().id(), step);
    track(step.incident(), true);
  }

  /** By incident, the last step of each that will be open at the receiver after the backlog. */
  Map<String, Transition> told() {
    return Collections.unmodifiableMap(told);
  }

  void add(long offset, Transition step, Instant now) {
    Incident incident = step.incident();
    if (!filter.isNamedBy(incident)) {
      return;
    }
    Routing before = step.before();
    boolean known = told.containsKey(incident.id()) || (before != null && filter.includes(before));
    boolean included = filter.includes(incident.routing());
    boolean resolved = step.step() == Transition.Step.RESOLVED;
    // An alert may be open under the receiver's earlier name, so its end is always sent.
    if (!known && (!included || (resolved && !receiver.tracksOpenIncidents()))) {
      outcomes.accept(
          incident,
          new DeliveryOutcome(
              incident.sequence(), now, DeliveryOutcome.Result.SKIPPED, null, false));
      return;
    }
    // Raising min-severity must not leave an alert open, so only a fall in severity ends it early.
    boolean fell = before != null && incident.severity().compareTo(before.severity()) < 0;
    boolean staysOpen = !resolved && (included || !fell);
    told.compute(incident.id(), (id, earlier) -> staysOpen ? step : null);
    Transition seen =
        known || resolved
            ? step
            : new Transition(Transition.Step.OPENED, step.at(), incident, before, step.reason());
    queueFor(seen).add(new Queued(offset, seen, staysOpen), now);
  }

  private void track(Incident incident, boolean isOpen) {
    open.compute(incident.id(), (id, earlier) -> isOpen ? incident : null);
  }

  /** If an incident's opening is in the digest, its later transitions go there too, in order. */
  private TransitionQueue queueFor(Transition transition) {
    String id = transition.incident().id();
    if (!receiver.limits().groupWait().isZero()
        && NotificationReason.of(transition) == NotificationReason.PREEXISTING) {
      inDigest.add(id);
    }
    return inDigest.contains(id) ? digest : regular;
  }

  /** The message to attempt now, if any. It is returned again until it is accepted or refused. */
  Optional<Message> next(Instant now) {
    if (now.isBefore(notBefore)) {
      return Optional.empty();
    }
    if (unsent.isEmpty() && (regular.due(now) || digest.due(now))) {
      batch = takeBatch(now);
      List<Transition> transitions = batch.stream().map(Queued::transition).toList();
      batch.forEach(each -> track(each.transition().incident(), each.staysOpen()));
      unsent.addAll(receiver.compose(transitions, open.values(), now));
    }
    if (unsent.isEmpty()) {
      finishBatch(now);
      unsent.addAll(receiver.resend(open.values(), now));
    }
    return Optional.ofNullable(unsent.peek());
  }

  private List<Queued> takeBatch(Instant now) {
    if (!digest.due(now)) {
      return regular.take(receiver.limits().maxBatchSize());
    }
    inDigest.clear();
    return digest.take(digest.size());
  }

  /** Handles the reply to the message that {@link #next} returned. */
  void onReply(Reply reply, Instant now) {
    if (reply instanceof Reply.Gone) {
      waiting = Delivery.State.STOPPED;
      notBefore = Instant.MAX;
    } else if (reply instanceof Reply.Failed failed) {
      waiting = Delivery.State.RETRYING;
      Duration backoff = Backoff.DEFAULT.after(++failures);
      notBefore = now.plus(Collections.max(List.of(backoff, failed.retryAfter())));
    } else {
      waiting = Delivery.State.PENDING;
      for (String id : unsent.remove().incidents()) {
        replies.merge(
            id, reply, (earlier, later) -> earlier instanceof Reply.Refused ? earlier : later);
      }
      if (unsent.isEmpty()) {
        finishBatch(now);
      }
      notBefore = now.plus(receiver.limits().spacing());
      failures = 0;
    }
  }

  private void finishBatch(Instant now) {
    for (Queued done : batch) {
      Incident incident = done.transition().incident();
      Reply reply = replies.get(incident.id());
      String refusal = reply instanceof Reply.Refused refused ? refused.reason() : null;
      DeliveryOutcome.Result result =
          refusal == null ? DeliveryOutcome.Result.SENT : DeliveryOutcome.Result.REFUSED;
      outcomes.accept(
          incident,
          new DeliveryOutcome(
              incident.sequence(), now, reply == null ? null : result, refusal, done.staysOpen()));
    }
    batch = List.of();
    replies.clear();
  }

  /** The state of every step in the backlog. */
  Delivery.State waiting() {
    return waiting;
  }

  /** The first transition that has not been delivered or skipped. */
  Optional<Queued> oldest() {
    return Stream.of(batch.stream().findFirst(), regular.oldest(), digest.oldest())
        .flatMap(Optional::stream)
        .min(comparingLong(Queued::offset));
  }

  int backlog() {
    return batch.size() + regular.size() + digest.size();
  }
}
