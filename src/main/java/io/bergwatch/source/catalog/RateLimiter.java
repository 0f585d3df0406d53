package io.bergwatch.source.catalog;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.support.Backoff;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Spaces a catalog's requests evenly. When the catalog throttles, the limiter pauses and halves its
 * rate, and then speeds up again for as long as no request is throttled.
 */
public final class RateLimiter implements RequestGate {
  /** Unused time counts only up to this much, so a series of polls never starts with a burst. */
  private static final long MAX_CREDIT = Duration.ofMillis(50).toNanos();

  private static final Backoff PAUSES = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(15));
  private static final Duration MAX_RETRY_AFTER = Duration.ofMinutes(15);
  private static final long DOUBLES_EVERY = Duration.ofSeconds(5).toNanos();
  private static final double MAX_HALVINGS = 7;

  private final double requestsPerSecond;
  private final LongSupplier nanoTime;
  private double share = 1;
  private long nextRequestAt;
  private long pausedUntil;
  private double halvings;
  private long requests;

  public RateLimiter(double requestsPerSecond) {
    this(requestsPerSecond, System::nanoTime);
  }

  RateLimiter(double requestsPerSecond, LongSupplier nanoTime) {
    this.requestsPerSecond = requestsPerSecond;
    this.nanoTime = nanoTime;
    this.nextRequestAt = nanoTime.getAsLong();
    this.pausedUntil = nextRequestAt;
  }

  @Override
  public void pass() {
    for (long wait = tryPass(); wait > 0; wait = tryPass()) {
      LockSupport.parkNanos(wait);
      if (Thread.currentThread().isInterrupted()) {
        throw new ReadException(Reason.TIMEOUT, "The request was cancelled before it was sent.");
      }
    }
  }

  /** Returns zero if a request may be sent now, and otherwise the nanoseconds to wait. */
  synchronized long tryPass() {
    long now = nanoTime.getAsLong();
    if (now - nextRequestAt < 0) {
      return nextRequestAt - now;
    }
    double rate = requestsPerSecond * share / Math.pow(2, halvingsAt(now));
    nextRequestAt = now - Math.min(now - nextRequestAt, MAX_CREDIT) + (long) (1e9 / rate);
    requests++;
    return 0;
  }

  /** Sets the part of the limit, above 0 and up to 1, that is this replica's. */
  public synchronized void share(double share) {
    this.share = share;
  }

  /** The catalog asked for fewer requests, and perhaps for a pause of some length. */
  public synchronized void throttled(Duration retryAfter) {
    long now = nanoTime.getAsLong();
    long pause = Collections.min(List.of(retryAfter, MAX_RETRY_AFTER)).toNanos();
    // Requests that were already under way report the same overload, and count only once.
    if (now - pausedUntil >= 0) {
      double before = halvingsAt(now);
      pause = Math.max(pause, PAUSES.randomizedAfter(1 + (int) Math.round(before)).toNanos());
      halvings = Math.min(before + 1, MAX_HALVINGS);
    }
    pausedUntil = now + Math.max(pause, pausedUntil - now);
    nextRequestAt = now + Math.max(pausedUntil - now, nextRequestAt - now);
  }

  /** How many requests have passed. */
  public synchronized long requests() {
    return requests;
  }

  private double halvingsAt(long now) {
    return Math.max(0, halvings - (double) Math.max(0, now - pausedUntil) / DOUBLES_EVERY);
  }
}
