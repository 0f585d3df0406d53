package io.bergwatch.model.event;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far the polling of one shard of a catalog has come.
 *
 * @param onTimeThrough every poll that was due before this has been made, and its report, if it
 *     needed one, has been applied
 * @param unread how many of its tables await their first read; null from the first release
 */
public record Progress(int shard, int tables, Instant onTimeThrough, @Nullable Integer unread) {}
