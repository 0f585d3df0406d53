package io.bergwatch.pipeline.topology;

import io.bergwatch.engine.Outcome;
import io.bergwatch.kafka.Codec;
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
import org.jspecify.annotations.Nullable;

/**
 * All that one event writes, encoded before any of it is written, so that a value that cannot be
 * encoded leaves nothing half done.
 *
 * @param state null to forget the key
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and passed directly to Kafka.
record PendingWrites(byte @Nullable [] state, List<Output> outputs) {
  /** A record for a topic; with no value, a tombstone. */
  record Output(Topic topic, String key, byte @Nullable [] value) {}

  /** The writes that replace the published state of a key with the outcome. */
  static PendingWrites of(String key, @Nullable StoredState published, Outcome outcome) {
    List<Output> outputs = new ArrayList<>();
    for (FeedEntry entry : outcome.changes()) {
      outputs.add(new Output(Topic.CHANGES, key, StoredFormats.CHANGE.encode(entry)));
    }
    for (Transition transition : outcome.transitions()) {
      outputs.add(new Output(Topic.INCIDENTS, key, StoredFormats.TRANSITION.encode(transition)));
    }
    for (Event event : outcome.events()) {
      outputs.add(new Output(Topic.EVENTS, event.key(), StoredFormats.EVENT.encode(event)));
    }
    StoredState state = outcome.state();
    TableDetails details = state == null ? null : state.details();
    if (!Objects.equals(details, published == null ? null : published.details())) {
      outputs.add(new Output(Topic.DETAILS, key, encode(StoredFormats.DETAILS, details)));
    }
    Status status = state == null ? null : state.status();
    if (!(status instanceof RecentRuns)) {
      outputs.add(new Output(Topic.STATUS, key, encode(StoredFormats.STATUS, status)));
    }
    return new PendingWrites(encode(StoredFormats.STATE, state), outputs);
  }

  private static <T> byte @Nullable [] encode(Codec<T> codec, @Nullable T value) {
    return value == null ? null : codec.encode(value);
  }
}
