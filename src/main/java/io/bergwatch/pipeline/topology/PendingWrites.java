package io.bergwatch.pipeline.topology;

import static io.bergwatch.kafka.PatchedState.BOTTOM;
import static io.bergwatch.kafka.PatchedState.MIDDLE;
import static io.bergwatch.kafka.PatchedState.TOP;

import io.bergwatch.engine.Outcome;
import io.bergwatch.kafka.Codec;
import io.bergwatch.kafka.PatchedState;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.Topic;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.RecentRuns;
import io.bergwatch.model.status.Status;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one event writes, encoded before any of it is written, so that a value that cannot be
 * encoded leaves nothing half done.
 *
 * @param state the layers to write in the store
 */
record PendingWrites(List<PatchedState.Write> state, List<Output> outputs) {
  /** A record for a topic; with no value, a tombstone. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and passed directly to Kafka.
  record Output(Topic topic, String key, byte @Nullable [] value) {}

  boolean changesAnIncident() {
    return outputs.stream().anyMatch(output -> output.topic() == Topic.INCIDENTS);
  }

  /** The writes that replace the stored state of the event's key with the outcome. */
  static PendingWrites of(Event event, PatchedState before, Outcome outcome) {
    String key = event.key();
    List<Output> outputs = new ArrayList<>();
    for (FeedEntry entry : outcome.changes()) {
      outputs.add(new Output(Topic.CHANGES, key, StoredFormats.CHANGE.encode(entry)));
    }
    for (Transition transition : outcome.transitions()) {
      outputs.add(new Output(Topic.INCIDENTS, key, StoredFormats.TRANSITION.encode(transition)));
    }
    for (Event next : outcome.events()) {
      outputs.add(new Output(Topic.EVENTS, next.key(), StoredFormats.EVENT.encode(next)));
    }
    StoredState state = outcome.state();
    boolean detailsChanged = !Objects.equals(detailsOf(state), detailsOf(before.state()));
    List<PatchedState.Write> layers =
        state != null && patches(event, before, detailsChanged)
            ? before.writesFor(state)
            : whole(before, state);
    outputs.addAll(published(key, state, detailsChanged || layers.size() > 1 ? layers : List.of()));
    return new PendingWrites(layers, outputs);
  }

  /** Publishes the state as it is stored. */
  static PendingWrites again(String key, @Nullable StoredState state, PatchedState.Layers stored) {
    List<PatchedState.Write> layers =
        Stream.of(BOTTOM, MIDDLE, TOP)
            .map(layer -> new PatchedState.Write(layer, stored.get(layer)))
            .filter(write -> write.value() != null)
            .toList();
    return new PendingWrites(
        List.of(), published(key, state, detailsOf(state) == null ? List.of() : layers));
  }

  /**
   * A table is stored whole until its details first change, since many never do. It is also stored
   * whole while the first release runs, which cannot read a patch.
   */
  private static boolean patches(Event event, PatchedState before, boolean detailsChanged) {
    return event instanceof Event.Polled polled
        ? !polled.poll().besideFirstRelease()
            && (before.hasLayers() || (before.state() != null && detailsChanged))
        : before.hasLayers();
  }

  private static List<PatchedState.Write> whole(PatchedState before, @Nullable StoredState state) {
    PatchedState.Write top = new PatchedState.Write(TOP, encode(StoredFormats.STATE, state));
    return before.hasLayers()
        ? List.of(top, new PatchedState.Write(MIDDLE, null), new PatchedState.Write(BOTTOM, null))
        : List.of(top);
  }

  /** The records for status and details. Of a state that is stored whole, only its details go. */
  private static List<Output> published(
      String key, @Nullable StoredState next, List<PatchedState.Write> layers) {
    List<Output> all = new ArrayList<>();
    for (PatchedState.Write write : layers) {
      byte[] value = write.value();
      all.add(
          new Output(
              Topic.DETAILS,
              PatchedState.key(key, write.layer()),
              value == null || PatchedState.isPatch(value)
                  ? value
                  : encode(StoredFormats.DETAILS, detailsOf(next))));
    }
    Status status = next == null ? null : next.status();
    if (!(status instanceof RecentRuns)) {
      all.add(new Output(Topic.STATUS, key, encode(StoredFormats.STATUS, status)));
    }
    return all;
  }

  private static @Nullable TableDetails detailsOf(@Nullable StoredState state) {
    return state == null ? null : state.details();
  }

  private static <T> byte @Nullable [] encode(Codec<T> codec, @Nullable T value) {
    return value == null ? null : codec.encode(value);
  }
}
