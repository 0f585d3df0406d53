package io.bergwatch.model.status;

import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.TableName;

/**
 * A record on the public changes topic.
 *
 * @param backfill whether it had already happened when the table was first seen
 */
public record FeedEntry(TableName table, boolean backfill, Change change) {}
