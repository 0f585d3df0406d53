package io.bergwatch.engine;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.StoredState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an event led to.
 *
 * @param state null when there is nothing left to keep
 * @param events for other keys, which get them through the events topic
 */
public record Outcome(
    @Nullable StoredState state,
    List<FeedEntry> changes,
    List<Transition> transitions,
    List<Event> events) {

  /** Only the state, with nothing to publish. */
  public static Outcome of(@Nullable StoredState state) {
    return new Outcome(state, List.of(), List.of(), List.of());
  }
}
