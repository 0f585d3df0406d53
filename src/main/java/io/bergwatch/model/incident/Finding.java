package io.bergwatch.model.incident;

import io.bergwatch.model.policy.Severity;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong with a table or catalog. It opens an incident, unless a snooze or a
 * maintenance window holds that back.
 *
 * @param remedy what to do; null where the summary says it
 * @param since when the problem began, which can be long before it was seen
 */
@SchemaName("Finding")
public record Finding(
    IncidentKind kind,
    Severity severity,
    String summary,
    @Nullable String remedy,
    Evidence evidence,
    Instant since) {}
