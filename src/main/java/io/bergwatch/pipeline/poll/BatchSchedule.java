package io.bergwatch.pipeline.poll;

import io.bergwatch.support.Backoff;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * When the tables of one batch are polled: once per interval, at a phase that follows from the
 * batch's name. So the load is spread, and every replica, and every restart, keeps the same times.
 */
record BatchSchedule(String batch, Duration interval) {
  /** Polls that fall due together wake the workers once. */
  private static final long GRAIN_MILLIS = 50;

  private static final Duration MAX_BACKOFF = Duration.ofMinutes(1);

  /** The first slot after that time, both in epoch milliseconds. */
  long slotAfter(long time) {
    long period = Math.max(1, interval.toMillis());
    long phase = Math.floorMod((batch.hashCode() * 0x9E3779B97F4A7C15L) >>> 20, period);
    return time + period - Math.floorMod(time - (phase - phase % GRAIN_MILLIS), period);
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
