package io.bergwatch.pipeline.poll;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.model.event.Event;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.StoredDetails;
import io.bergwatch.query.lineage.Lineage;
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
    StoredDetails details,
    Lineage lineage,
    Function<Event, CompletableFuture<Void>> sender,
    MeterRegistry meters,
    Clock clock,
    Uptime uptime) {
  /** Truncated to milliseconds, the precision that events store. */
  Instant now() {
    return Instant.ofEpochMilli(clock.millis());
  }

  /** For events that are sent periodically, so that a lost one does no harm. */
  void sendAndForget(Event event) {
    var unused = sender.apply(event);
  }
}
