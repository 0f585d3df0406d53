package io.bergwatch.pipeline.poll;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.model.event.Event;
import io.bergwatch.query.ReadModel;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * What every poller of one process shares.
 *
 * @param sender completes when Kafka has the event
 */
public record PollerContext(
    Cluster cluster,
    ReadModel model,
    Function<Event, CompletableFuture<Void>> sender,
    MeterRegistry meters,
    Clock clock,
    Uptime uptime) {
  /** The present, as exactly as events can carry it. */
  Instant now() {
    return Instant.ofEpochMilli(clock.millis());
  }

  /** For an event that is sent again anyway, should it be lost. */
  void sendAndForget(Event event) {
    var unused = sender.apply(event);
  }
}
