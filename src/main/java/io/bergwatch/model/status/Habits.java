package io.bergwatch.model.status;

import io.bergwatch.signal.freshness.rhythm.Arrivals;
import io.bergwatch.signal.volume.Volume;
import org.jspecify.annotations.Nullable;

/**
 * What was learned from a table's commits. It outlasts the snapshots that it came from.
 *
 * @param volume null when no rule asks for it
 */
public record Habits(Arrivals arrivals, @Nullable Volume volume) {
  public static final Habits NONE = new Habits(Arrivals.NONE, null);
}
