package io.bergwatch.model.status;

import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import org.jspecify.annotations.Nullable;

/**
 * A record on the public changes topic.
 *
 * @param backfill whether it had already happened when the table was first seen
 * @param tableUuid the Iceberg table's UUID or, if it has a Delta log, the id in that log
 */
@SchemaName("FeedEntry")
public record FeedEntry(
    TableName table, boolean backfill, Change change, @Nullable String tableUuid) {}
