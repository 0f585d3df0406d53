package io.bergwatch.pipeline.notify;

import io.bergwatch.model.incident.Transition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Transitions that wait to be sent as one batch. */
final class TransitionQueue {
  /** A transition, and its offset in the topic. */
  record Entry(long offset, Transition transition) {}

  /** {@code staysOpen} is whether the receiver takes the incident to be open after this step. */
  record Queued(long offset, Transition transition, boolean staysOpen) {}

  private final Deque<Queued> entries = new ArrayDeque<>();
  private final Duration quietPeriod;
  private final Duration maxWait;
  private Instant firstArrival = Instant.EPOCH;
  private Instant lastArrival = Instant.EPOCH;

  /** A batch is due when nothing has arrived for the quiet period, or after the maximum wait. */
  TransitionQueue(Duration quietPeriod, Duration maxWait) {
    this.quietPeriod = quietPeriod;
    this.maxWait = maxWait;
  }

  void add(Queued entry, Instant now) {
    if (entries.isEmpty()) {
      firstArrival = now;
    }
    lastArrival = now;
    entries.add(entry);
  }

  boolean due(Instant now) {
    return !entries.isEmpty()
        && (hasPassed(quietPeriod, lastArrival, now) || hasPassed(maxWait, firstArrival, now));
  }

  /** A clock that was set back must not delay messages. */
  private static boolean hasPassed(Duration span, Instant since, Instant now) {
    return Duration.between(since, now).abs().compareTo(span) >= 0;
  }

  List<Queued> take(int maxCount) {
    List<Queued> taken = new ArrayList<>();
    while (taken.size() < maxCount && !entries.isEmpty()) {
      taken.add(entries.remove());
    }
    return taken;
  }

  Optional<Queued> oldest() {
    return Optional.ofNullable(entries.peek());
  }

  int size() {
    return entries.size();
  }
}
