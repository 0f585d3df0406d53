package io.bergwatch.model.status;

import io.bergwatch.model.table.Problem;
import java.time.Instant;

/**
 * Reads of a table are failing.
 *
 * @param widespread whether its whole catalog is
 * @param partial whether only its Delta log is, while its Iceberg metadata can be read
 */
public record Failure(Problem problem, Instant since, boolean widespread, boolean partial) {}
