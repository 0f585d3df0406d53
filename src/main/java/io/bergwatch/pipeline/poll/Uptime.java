package io.bergwatch.pipeline.poll;

import java.time.Duration;
import java.time.Instant;

/** Since when this process has run without a pause, such as a laptop's sleep or a frozen pod. */
public final class Uptime {
  /** Ticks come every second. */
  private static final Duration MAX_GAP = Duration.ofSeconds(10);

  private Instant since = Instant.EPOCH;
  private Instant lastTick = Instant.EPOCH;

  synchronized void tick(Instant now) {
    since = runningSince(now);
    lastTick = now;
  }

  /** Returns {@code now} between the end of a pause and the next tick. */
  synchronized Instant runningSince(Instant now) {
    return now.isAfter(lastTick.plus(MAX_GAP)) ? now : since;
  }
}
