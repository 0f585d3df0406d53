package io.bergwatch.pipeline.topology;

import io.bergwatch.engine.Outcome;
import io.bergwatch.kafka.Codec;
import io.bergwatch.kafka.Topic;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.status.FeedEntry;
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
@SuppressWarnings("ArrayRecordComponent") // Never compared, and handed straight to Kafka.
record PendingWrites(byte @Nullable [] state, List<Output> outputs) {
  /** A record for a topic; with no value, a tombstone. */
  record Output(Topic topic, byte @Nullable [] value) {}

  static final Codec<StoredState> STATE = Codec.packed(StoredState.class);

  private static final Codec<Status> STATUS = Codec.packed(Status.class);
  private static final Codec<TableDetails> DETAILS = Codec.packed(TableDetails.class);
  private static final Codec<FeedEntry> CHANGE = Codec.of(FeedEntry.class);
  private static final Codec<Transition> TRANSITION = Codec.of(Transition.class);

  /** The writes that take a key from what is published for it to an outcome. */
  static PendingWrites of(@Nullable StoredState published, Outcome outcome) {
    List<Output> outputs = new ArrayList<>();
    outcome
        .changes()
        .forEach(entry -> outputs.add(new Output(Topic.CHANGES, CHANGE.encode(entry))));
    for (Transition transition : outcome.transitions()) {
      outputs.add(new Output(Topic.INCIDENTS, TRANSITION.encode(transition)));
    }
    StoredState state = outcome.state();
    TableDetails details = state == null ? null : state.details();
    if (!Objects.equals(details, published == null ? null : published.details())) {
      outputs.add(new Output(Topic.DETAILS, details == null ? null : DETAILS.encode(details)));
    }
    outputs.add(new Output(Topic.STATUS, state == null ? null : STATUS.encode(state.status())));
    return new PendingWrites(state == null ? null : STATE.encode(state), outputs);
  }
}
