package io.bergwatch.model.table;

import io.bergwatch.support.json.SchemaName;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The two freshness clocks of a table.
 *
 * @param lastData the newest commit that changed rows
 * @param lastCommit the newest commit of any kind but maintenance
 * @param maintenanceSince how many maintenance commits followed {@code lastData}
 * @param emptySince how many empty commits followed {@code lastData}
 * @param engine what made the newest commit, where it said so
 */
@SchemaName("Activity")
@RecordBuilder
public record Activity(
    LastChange lastData,
    LastChange lastCommit,
    int maintenanceSince,
    int emptySince,
    @Nullable String engine)
    implements ActivityBuilder.With {}
