package io.bergwatch.model.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one read.
 *
 * @param history what happened since the cursor, oldest first; at first sight, the recent history,
 *     whose first {@link SchemaVersion} is the starting point and whose last is the current schema
 * @param deltaSchema Delta's schema, whenever an unconverted commit changed it; else null
 * @param complete false when the history was too long for one record: {@code facts} then stand at
 *     the end of {@code history}, are fit only to resume from, and support no verdict
 */
public record Observation(
    TableFacts facts,
    List<HistoryEntry> history,
    @Nullable TableSchema deltaSchema,
    boolean complete) {}
