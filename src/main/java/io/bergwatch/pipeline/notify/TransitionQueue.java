package io.bergwatch.pipeline.notify;

import io.bergwatch.model.incident.Transition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Transitions that wait to be told of together. */
final class TransitionQueue {

  /** A transition, and where the topic holds it. */
  record Entry(long offset, Transition transition) {}

  private final Deque<Entry> entries = new ArrayDeque<>();
  private final Duration lull;
  private final Duration longestWait;
  private Instant firstArrival = Instant.EPOCH;
  private Instant lastArrival = Instant.EPOCH;

  /** A batch is due once nothing has arrived for the lull, or at the latest after the wait. */
  TransitionQueue(Duration lull, Duration longestWait) {
    this.lull = lull;
    this.longestWait = longestWait;
  }

  void add(Entry entry, Instant now) {
    if (entries.isEmpty()) {
      firstArrival = now;
    }
    lastArrival = now;
    entries.add(entry);
  }

  boolean due(Instant now) {
    return !entries.isEmpty()
        && (hasPassed(lull, lastArrival, now) || hasPassed(longestWait, firstArrival, now));
  }

  /** A clock that was set back must not hold messages up. */
  private static boolean hasPassed(Duration span, Instant since, Instant now) {
    return Duration.between(since, now).abs().compareTo(span) >= 0;
  }

  List<Entry> take(int most) {
    List<Entry> taken = new ArrayList<>();
    while (taken.size() < most && !entries.isEmpty()) {
      taken.add(entries.remove());
    }
    return taken;
  }

  Optional<Entry> oldest() {
    return Optional.ofNullable(entries.peek());
  }

  int size() {
    return entries.size();
  }
}
