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

/** What one receiver has yet to be told, and when to tell it. Time is an argument. */
final class Outbox {

  private final Receiver receiver;
  private final ReceiverFilter audience;
  private final TransitionQueue news;

  // A first pass over a catalog takes minutes, and its digest must hold up nothing that is new.
  private final TransitionQueue digest;
  private final Set<String> inDigest = new HashSet<>();

  private final Map<String, Incident> open = new LinkedHashMap<>();
  private final Deque<Message> unsent = new ArrayDeque<>();
  private List<Entry> batch = List.of();
  private Instant notBefore = Instant.MIN;
  private int failures;

  Outbox(Receiver receiver, ReceiverFilter audience) {
    this.receiver = receiver;
    this.audience = audience;
    Duration wait = receiver.pace().groupWait();
    news = new TransitionQueue(wait, wait.multipliedBy(2));
    digest = new TransitionQueue(wait.multipliedBy(2), wait.multipliedBy(20));
  }

  /**
   * Notes an incident that the receiver was told of before this outbox existed, if it still is
   * open.
   */
  void recall(Incident incident) {
    if (receiver.mirrors()
        && incident.resolvedAt() == null
        && audience.includes(incident.routing())) {
      open.put(incident.id(), incident);
    } else {
      open.remove(incident.id());
    }
  }

  void add(long offset, Transition transition, Instant now) {
    audience.view(transition).ifPresent(seen -> laneFor(seen).add(new Entry(offset, seen), now));
  }

  /**
   * An incident's later transitions follow its opening into the digest, and so keep their order.
   */
  private TransitionQueue laneFor(Transition transition) {
    String id = transition.incident().id();
    if (!receiver.pace().groupWait().isZero()
        && NotificationReason.of(transition) == NotificationReason.PREEXISTING) {
      inDigest.add(id);
    }
    return inDigest.contains(id) ? digest : news;
  }

  /** The message to attempt now, if any. It stays the next until a reply settles it. */
  Optional<Message> next(Instant now) {
    if (now.isBefore(notBefore)) {
      return Optional.empty();
    }
    if (unsent.isEmpty() && (news.due(now) || digest.due(now))) {
      batch = takeBatch(now);
      List<Transition> transitions = batch.stream().map(Entry::transition).toList();
      transitions.forEach(transition -> recall(transition.incident()));
      unsent.addAll(receiver.compose(transitions, open.values(), now));
    }
    if (unsent.isEmpty()) {
      batch = List.of();
      unsent.addAll(receiver.repeat(open.values(), now));
    }
    return Optional.ofNullable(unsent.peek());
  }

  private List<Entry> takeBatch(Instant now) {
    if (!digest.due(now)) {
      return news.take(receiver.pace().largestBatch());
    }
    inDigest.clear();
    return digest.take(digest.size());
  }

  /** Takes the reply to the message that {@link #next} gave. */
  void settle(Reply reply, Instant now) {
    if (reply instanceof Reply.Gone) {
      notBefore = Instant.MAX;
    } else if (reply instanceof Reply.Failed failed) {
      notBefore =
          now.plus(
              Collections.max(List.of(Backoff.DEFAULT.after(++failures), failed.retryAfter())));
    } else {
      unsent.remove();
      batch = unsent.isEmpty() ? List.of() : batch;
      notBefore = now.plus(receiver.pace().spacing());
      failures = 0;
    }
  }

  /** The first transition that has not been dealt with. */
  Optional<Entry> oldest() {
    return Stream.of(batch.stream().findFirst(), news.oldest(), digest.oldest())
        .flatMap(Optional::stream)
        .min(comparingLong(Entry::offset));
  }

  /** Where the topic holds the transitions that the message under way tells of. */
  List<Long> offsetsUnderWay() {
    return batch.stream().map(Entry::offset).toList();
  }

  int backlog() {
    return batch.size() + news.size() + digest.size();
  }
}
