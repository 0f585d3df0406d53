package io.bergwatch.pipeline.notify;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.support.text.Durations;
import java.time.Duration;

/**
 * How fast a receiver is served.
 *
 * @param groupWait how long to wait for more transitions to tell of together
 * @param largestBatch how many transitions one batch may hold
 * @param spacing the least time from one reply to the next request
 */
record DeliveryLimits(Duration groupWait, int largestBatch, Duration spacing) {
  static final String GROUP_WAIT = "group-wait";

  private static final Duration USUAL_WAIT = Duration.ofSeconds(30);

  static DeliveryLimits grouped(ReceiverSettings settings, Duration spacing) {
    Duration wait = settings.optional(GROUP_WAIT, Durations::parse).orElse(USUAL_WAIT);
    return new DeliveryLimits(wait, Integer.MAX_VALUE, spacing);
  }

  static DeliveryLimits immediate(int largestBatch) {
    return new DeliveryLimits(Duration.ZERO, largestBatch, Duration.ZERO);
  }
}
