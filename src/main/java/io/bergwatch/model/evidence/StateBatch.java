package io.bergwatch.model.evidence;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one scan of all tables found changed. It is sent even if that is nothing, to show that the
 * time was observed.
 *
 * @param previous the time of the scan before; null if the sender knows of none, and so states
 *     every table
 */
public record StateBatch(Instant at, @Nullable Instant previous, List<StateChange> changes) {}
