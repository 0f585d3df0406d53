package io.bergwatch.pipeline.notify;

import static java.util.Comparator.comparingLong;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.pipeline.notify.TransitionQueue.Entry;
import io.bergwatch.support.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
  private final Deque<Message> unsent = new ArrayDeque<>();
  private List<Entry> batch = List.of();
  private Instant notBefore = Instant.MIN;
  private int failures;

  Outbox(Receiver receiver, ReceiverFilter filter) {
    this.receiver = receiver;
    this.filter = filter;
    Duration wait = receiver.limits().groupWait();
    regular = new TransitionQueue(wait, wait.multipliedBy(2));
    digest = new TransitionQueue(wait.multipliedBy(2), wait.multipliedBy(20));
  }

  /** Updates the receiver's open incidents, without sending anything. */
  void track(Incident incident) {
    if (receiver.tracksOpenIncidents()
        && incident.resolvedAt() == null
        && filter.includes(incident.routing())) {
      open.put(incident.id(), incident);
    } else {
      open.remove(incident.id());
    }
  }

  void add(long offset, Transition transition, Instant now) {
    filter.view(transition).ifPresent(seen -> queueFor(seen).add(new Entry(offset, seen), now));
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
      List<Transition> transitions = batch.stream().map(Entry::transition).toList();
      transitions.forEach(transition -> track(transition.incident()));
      unsent.addAll(receiver.compose(transitions, open.values(), now));
    }
    if (unsent.isEmpty()) {
      batch = List.of();
      unsent.addAll(receiver.resend(open.values(), now));
    }
    return Optional.ofNullable(unsent.peek());
  }

  private List<Entry> takeBatch(Instant now) {
    if (!digest.due(now)) {
      return regular.take(receiver.limits().maxBatchSize());
    }
    inDigest.clear();
    return digest.take(digest.size());
  }

  /** Handles the reply to the message that {@link #next} returned. */
  void onReply(Reply reply, Instant now) {
    if (reply instanceof Reply.Gone) {
      notBefore = Instant.MAX;
    } else if (reply instanceof Reply.Failed failed) {
      Duration backoff = Backoff.DEFAULT.after(++failures);
      notBefore = now.plus(Collections.max(List.of(backoff, failed.retryAfter())));
    } else {
      unsent.remove();
      batch = unsent.isEmpty() ? List.of() : batch;
      notBefore = now.plus(receiver.limits().spacing());
      failures = 0;
    }
  }

  /** The first transition that has not been delivered or skipped. */
  Optional<Entry> oldest() {
    return Stream.of(batch.stream().findFirst(), regular.oldest(), digest.oldest())
        .flatMap(Optional::stream)
        .min(comparingLong(Entry::offset));
  }

  /** The offsets of the transitions in the batch that is being sent. */
  List<Long> offsetsInFlight() {
    return batch.stream().map(Entry::offset).toList();
  }

  int backlog() {
    return batch.size() + regular.size() + digest.size();
  }
}
