package io.bergwatch.engine;

import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.StoredState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an event led to.
 *
 * @param state null when there is nothing left to keep
 */
public record Outcome(
    @Nullable StoredState state, List<FeedEntry> changes, List<Transition> transitions) {}
