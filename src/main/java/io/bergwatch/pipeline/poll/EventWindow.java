package io.bergwatch.pipeline.poll;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Slows a catalog's pollers down to the pace of the topology. Otherwise the first reads of a large
 * catalog would queue for minutes, ahead of the events and heartbeats of all other tables.
 */
final class EventWindow {
  /** Two or three seconds of work for the topology. */
  private static final int DEFAULT_SIZE = 5_000;

  /** An event can be lost, so none is waited for longer than this after it was sent. */
  private static final Duration DEFAULT_MAX_AGE = Duration.ofSeconds(10);

  private static final long CHECK_INTERVAL_NANOS = Duration.ofMillis(20).toNanos();

  private record Sent(BooleanSupplier pending, long nanos) {}

  private final int size;
  private final Duration maxAge;
  private final Deque<Sent> latest = new ArrayDeque<>();

  EventWindow() {
    this(DEFAULT_SIZE, DEFAULT_MAX_AGE);
  }

  EventWindow(int size, Duration maxAge) {
    this.size = size;
    this.maxAge = maxAge;
  }

  /** Adds an event that was just sent, and waits for the one that this pushes out of the window. */
  void add(BooleanSupplier pending) {
    Sent oldest = push(new Sent(pending, System.nanoTime()));
    while (oldest != null
        && oldest.pending().getAsBoolean()
        && System.nanoTime() - oldest.nanos() < maxAge.toNanos()
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(CHECK_INTERVAL_NANOS);
    }
  }

  private synchronized @Nullable Sent push(Sent event) {
    latest.add(event);
    return latest.size() > size ? latest.remove() : null;
  }
}
