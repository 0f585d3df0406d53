package io.bergwatch.source;

import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.RateLimiter;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * Slows a catalog down when it throttles. A table that is throttled again and again while other
 * tables succeed is broken, and must not slow the others for ever.
 */
final class Throttling {
  static final int MAX_ATTEMPTS = 6;

  private record Attempts(int count, long successesBefore) {}

  private final RateLimiter limiter;
  private final Map<TableName, Attempts> attempts = new ConcurrentHashMap<>();
  private final LongAdder successes = new LongAdder();

  Throttling(RateLimiter limiter) {
    this.limiter = limiter;
  }

  void succeeded(TableName table) {
    successes.increment();
    attempts.remove(table);
  }

  /** Returns how often the table has been throttled with other tables succeeding in between. */
  int throttled(TableName table, Duration retryAfter) {
    long total = successes.sum();
    Attempts before = attempts.getOrDefault(table, new Attempts(0, -1));
    boolean othersSucceeded = before.successesBefore() != total;
    int count = Math.min(before.count() + (othersSucceeded ? 1 : 0), MAX_ATTEMPTS);
    attempts.put(table, new Attempts(count, total));
    if (count < MAX_ATTEMPTS || !othersSucceeded) {
      limiter.throttled(retryAfter);
    }
    return count;
  }
}
