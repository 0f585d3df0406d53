package io.bergwatch.pipeline.notify;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.support.text.Durations;
import java.time.Duration;

/**
 * How messages to one receiver are batched and rate limited.
 *
 * @param groupWait how long to wait for more transitions to send together
 * @param maxBatchSize how many transitions one batch may hold
 * @param spacing the minimum time from one reply to the next request
 */
record DeliveryLimits(Duration groupWait, int maxBatchSize, Duration spacing) {
  static final String GROUP_WAIT = "group-wait";

  private static final Duration DEFAULT_GROUP_WAIT = Duration.ofSeconds(30);

  static DeliveryLimits grouped(ReceiverSettings settings, Duration spacing) {
    Duration wait = settings.optional(GROUP_WAIT, Durations::parse).orElse(DEFAULT_GROUP_WAIT);
    return new DeliveryLimits(wait, Integer.MAX_VALUE, spacing);
  }

  static DeliveryLimits immediate(int maxBatchSize) {
    return new DeliveryLimits(Duration.ZERO, maxBatchSize, Duration.ZERO);
  }
}
