package io.bergwatch.model.event;

import io.bergwatch.model.table.Problem;
import java.time.Instant;

/** A failure of a catalog, or of its storage, at large. */
public record Outage(Problem problem, Instant since) {}
