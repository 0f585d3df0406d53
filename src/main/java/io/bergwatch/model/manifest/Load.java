package io.bergwatch.model.manifest;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The data files that one commit added.
 *
 * @param rows 0 if the commit turned out to add none, or its manifests are gone
 * @param nulls by field id, for the columns that every file has a count of
 * @param newestTime an upper bound for its event times, if they were asked for and are known
 * @param manifestsLeft how many of its manifests are still to be read
 */
public record Load(
    String snapshotId,
    Instant at,
    long rows,
    Map<Integer, Long> nulls,
    @Nullable Instant newestTime,
    int manifestsLeft) {
  /** How many of a table's latest loads are read. */
  public static final int RECENT = 10;
}
