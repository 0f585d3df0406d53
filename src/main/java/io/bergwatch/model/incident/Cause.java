package io.bergwatch.model.incident;

import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import org.jspecify.annotations.Nullable;

/**
 * The root of a stale table's problem.
 *
 * @param incident the id of the root's incident; null if it has none, as in a maintenance window or
 *     in {@code check}
 */
@SchemaName("Cause")
public record Cause(TableName table, @Nullable String incident) {}
