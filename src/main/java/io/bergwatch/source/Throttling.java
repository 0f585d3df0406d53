package io.bergwatch.source;

import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.RateLimiter;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * Slows a catalog down when it throttles. A table that is turned away again and again while others
 * are served is not being throttled but is broken, and must not slow the others for ever.
 */
public final class Throttling {
  private static final int MOST_TRIES = 5;

  private record Tries(int count, long servedBefore) {}

  private final RateLimiter pacer;
  private final Map<TableName, Tries> tries = new ConcurrentHashMap<>();
  private final LongAdder served = new LongAdder();

  public Throttling(RateLimiter pacer) {
    this.pacer = pacer;
  }

  public void served(TableName table) {
    served.increment();
    tries.remove(table);
  }

  /** Returns how long to wait before the next try; empty when the table is to count as failing. */
  public Optional<Duration> turnedAway(TableName table, Duration retryAfter) {
    long servedNow = served.sum();
    int count =
        tries
            .merge(
                table,
                new Tries(1, servedNow),
                (before, first) ->
                    before.servedBefore() == servedNow
                        ? before
                        : new Tries(Math.min(before.count(), MOST_TRIES) + 1, servedNow))
            .count();
    if (count > MOST_TRIES) {
      return Optional.empty();
    }
    pacer.throttled(retryAfter);
    return Optional.of(Duration.ofMillis(250L << count));
  }
}
