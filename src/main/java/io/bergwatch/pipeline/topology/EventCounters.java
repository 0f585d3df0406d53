package io.bergwatch.pipeline.topology;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;

/**
 * What became of the events.
 *
 * @param ignored repeats, and those that came too late
 * @param failed those on which the rules failed, which is a bug
 */
record EventCounters(Counter applied, Counter ignored, Counter malformed, Counter failed) {
  EventCounters(MeterRegistry meters) {
    this(
        counter(meters, "applied"),
        counter(meters, "ignored"),
        counter(meters, "malformed"),
        counter(meters, "failed"));
  }

  private static Counter counter(MeterRegistry meters, String outcome) {
    return Counter.builder("bergwatch.events")
        .description("Events that this replica's part of the topology has taken")
        .tag("outcome", outcome)
        .register(meters);
  }
}
