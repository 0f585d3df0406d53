package io.bergwatch.model.event;

import io.bergwatch.model.table.Problem;
import java.time.Duration;
import java.time.Instant;

/**
 * A catalog, or its storage, is failing as a whole.
 *
 * @param observedFor how long failed requests have proved it. Time in which the poller was stopped
 *     or suspended, and the time since its last failed request, do not count.
 * @param total whether no table at all can be loaded
 */
public record Outage(Problem problem, Instant since, Duration observedFor, boolean total) {}
