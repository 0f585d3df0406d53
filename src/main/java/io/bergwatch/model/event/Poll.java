package io.bergwatch.model.event;

import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The circumstances of one poll.
 *
 * @param revision of the status that the poller saw beforehand, or 0 for none. The event counts
 *     only if that is still current, which removes repeats, and late events from a former owner.
 * @param snoozedUntil the end of a snooze of a pattern that matches the table
 * @param runningSince when the poller last started, or resumed after it was suspended
 */
public record Poll(
    TableName table,
    long revision,
    Instant startedAt,
    Instant finishedAt,
    Policy policy,
    @Nullable Instant snoozedUntil,
    @Nullable Instant runningSince) {}
