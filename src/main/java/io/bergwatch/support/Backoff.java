package io.bergwatch.support;

import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;

/** The wait before the next attempt, which doubles with each failure in a row up to a limit. */
public record Backoff(Duration initial, Duration max) {
  /** For the loops that work on Kafka, and for receivers. */
  public static final Backoff DEFAULT = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));

  /** Any limit is reached by then, and the library takes time in proportion to the count. */
  private static final int MAX_COUNTED = 32;

  public Duration after(int failures) {
    return Duration.ofMillis(
        IntervalFunction.ofExponentialBackoff(initial, 2, max)
            .apply(Math.min(failures, MAX_COUNTED)));
  }

  /** From half of that to all of it, so that clients which failed together come back apart. */
  public Duration randomizedAfter(int failures) {
    long middle = Math.max(1, after(failures).toMillis() * 3 / 4);
    return Duration.ofMillis(IntervalFunction.ofRandomized(middle, 1.0 / 3).apply(1));
  }
}
