package io.bergwatch.pipeline.notify;

import io.bergwatch.support.json.SchemaName;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How delivery to one receiver is going. The counts are this process's own.
 *
 * @param active whether this replica is the one that delivers to it
 * @param backlog transitions that have been neither delivered nor skipped yet
 * @param refused messages that it rejected permanently
 * @param lastError why the last attempt failed, or why a message about an open incident was refused
 */
@SchemaName("ReceiverStatus")
@RecordBuilder
public record ReceiverStatus(
    String name,
    String type,
    boolean active,
    long backlog,
    @Nullable Instant oldestPendingAt,
    long delivered,
    long refused,
    long failedAttempts,
    @Nullable Instant lastDeliveredAt,
    @Nullable String lastError) {}
