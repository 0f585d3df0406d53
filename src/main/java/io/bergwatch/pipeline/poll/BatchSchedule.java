package io.bergwatch.pipeline.poll;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * When the tables of one batch are polled: once per interval, at a phase that follows from the
 * batch's name. So the load is spread, and every replica, and every restart, keeps the same times.
 */
record BatchSchedule(String batch, Duration interval) {
  /** Polls that fall due together wake the workers once. */
  private static final long GRAIN_MILLIS = 50;

  private static final long LONGEST_BACK_OFF_MILLIS = 60_000;

  /** The first slot after that time, both in epoch milliseconds. */
  long slotAfter(long time) {
    long period = Math.max(1, interval.toMillis());
    long phase = Math.floorMod((batch.hashCode() * 0x9E3779B97F4A7C15L) >>> 20, period);
    return time + period - Math.floorMod(time - (phase - phase % GRAIN_MILLIS), period);
  }

  /** When to try again after the catalog has failed that many times in a row. */
  long retryAfter(long time, int failures) {
    long period = interval.toMillis();
    long delay = Math.min(period * Math.min(failures - 1, 3), LONGEST_BACK_OFF_MILLIS - period);
    return slotAfter(time + (delay > 0 ? ThreadLocalRandom.current().nextLong(delay) : 0));
  }
}
