package io.bergwatch.pipeline.topology;

import io.bergwatch.engine.Monitor;
import io.bergwatch.engine.Outcome;
import io.bergwatch.kafka.LaterFormatException;
import io.bergwatch.kafka.MalformedRecordException;
import io.bergwatch.kafka.PatchedState;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.table.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Applies each event to the state under its key. Only a record of a later release stops it. */
final class MonitorProcessor extends ContextualProcessor<String, byte[], String, byte[]> {
  private static final Logger LOG = Logger.getLogger(MonitorProcessor.class);

  /** An event is ignored if it is a duplicate or too late. A failed event is an engine bug. */
  record Counters(Counter applied, Counter ignored, Counter malformed, Counter failed) {
    Counters(MeterRegistry meters) {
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

  private final Counters counters;

  MonitorProcessor(Counters counters) {
    this.counters = counters;
  }

  @Override
  public void process(Record<String, byte[]> record) {
    Event event = decode(record);
    if (event == null) {
      return;
    }
    KeyValueStore<String, byte[]> store = context().getStateStore(MonitorTopology.STORE);
    PendingWrites writes =
        evaluate(layer -> store.get(PatchedState.key(record.key(), layer)), event);
    if (writes == null) {
      return;
    }
    writes
        .state()
        .forEach(write -> store.put(PatchedState.key(record.key(), write.layer()), write.value()));
    for (PendingWrites.Output output : writes.outputs()) {
      context()
          .forward(
              record.withKey(output.key()).withValue(output.value()),
              MonitorTopology.sink(output.topic()));
    }
    if ((event instanceof Event.RefreshRequested || writes.changesAnIncident())
        && isRecent(record)) {
      context().commit();
    }
  }

  /**
   * Somebody waits for a refresh or an incident, so these are committed at once. But not while the
   * topology is behind, since large transactions are the faster way to catch up.
   */
  private boolean isRecent(Record<String, byte[]> record) {
    return Math.abs(context().currentSystemTimeMs() - record.timestamp())
        < TopologyRunner.COMMIT_INTERVAL_MILLIS;
  }

  private @Nullable Event decode(Record<String, byte[]> record) {
    try {
      Event event = StoredFormats.EVENT.decode(record.value());
      if (!event.key().equals(record.key())) {
        throw new MalformedRecordException("the key is not that of the event");
      }
      return event;
    } catch (MalformedRecordException e) {
      counters.malformed().increment();
      LOG.warnf(
          "Skipped malformed event at %s: %s",
          context().recordMetadata().map(at -> at.partition() + "@" + at.offset()).orElse("?"),
          e.getMessage());
      return null;
    }
  }

  private @Nullable PendingWrites evaluate(PatchedState.Layers stored, Event event) {
    PatchedState before = null;
    try {
      before = PatchedState.read(stored);
      Optional<Outcome> outcome = Monitor.apply(before.state(), event);
      if (outcome.isPresent()) {
        PendingWrites writes = PendingWrites.of(event, before, outcome.get());
        counters.applied().increment();
        return writes;
      }
      counters.ignored().increment();
      // The sender saw an outdated status. Publishing the current one again corrects that, even
      // if the topic or the state was lost.
      return event instanceof Event.Polled
              || event instanceof Event.Command
              || event instanceof Event.Unwatched
          ? PendingWrites.again(event.key(), before.state(), stored)
          : null;
    } catch (LaterFormatException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      counters.failed().increment();
      LOG.errorf(e, "The engine failed on an event of %s", event.key());
      return event instanceof Event.Read read && before != null
          ? evaluate(stored, new Event.ReadFailed(read.poll(), Problem.of(e), false))
          : null;
    }
  }
}
