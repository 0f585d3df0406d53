package io.bergwatch.model.incident;

import io.bergwatch.model.table.TablePattern;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One of the snoozes that hold an incident. Each ends by itself.
 *
 * @param pattern null for the incident's own
 */
@SchemaName("IncidentSnooze")
public record IncidentSnooze(@Nullable TablePattern pattern, Instant until, String note) {}
