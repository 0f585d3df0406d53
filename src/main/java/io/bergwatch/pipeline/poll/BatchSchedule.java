package io.bergwatch.pipeline.poll;

import io.bergwatch.support.Backoff;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * When the tables of one batch are polled: once per interval, at an offset derived from the batch's
 * name. This spreads the load, and gives the same times on every replica and after every restart.
 */
record BatchSchedule(String batch, Duration interval) {
  /** Offsets are rounded to this, so that polls that are due close together need one wake-up. */
  private static final long RESOLUTION_MILLIS = 50;

  private static final Duration MAX_BACKOFF = Duration.ofMinutes(1);

  /** The first slot after that time, both in epoch milliseconds. */
  long slotAfter(long time) {
    long period = Math.max(1, interval.toMillis());
    long phase = Math.floorMod((batch.hashCode() * 0x9E3779B97F4A7C15L) >>> 20, period);
    return time + period - Math.floorMod(time - (phase - phase % RESOLUTION_MILLIS), period);
  }

  /** The next slot; or, after several failures in a row, one up to four intervals away. */
  long retryAfter(long time, int failures) {
    if (failures < 2 || interval.compareTo(MAX_BACKOFF) >= 0) {
      return slotAfter(time);
    }
    Duration max = Collections.min(List.of(interval.multipliedBy(4), MAX_BACKOFF));
    Duration delay = new Backoff(interval, max).randomizedAfter(failures);
    return slotAfter(time + delay.minus(interval).toMillis());
  }
}
