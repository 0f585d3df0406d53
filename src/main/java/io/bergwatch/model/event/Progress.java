package io.bergwatch.model.event;

import java.time.Instant;

/**
 * How far the polling of one shard of a catalog has come.
 *
 * @param onTimeThrough every poll that was due before this has been made, and its report, if it
 *     needed one, has been applied
 */
public record Progress(int shard, int tables, Instant onTimeThrough) {}
