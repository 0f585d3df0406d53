package io.bergwatch.model.manifest;

import io.bergwatch.model.table.Problem;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the manifests of one snapshot say. Event times and loads are read apart, so that a problem
 * with one leaves the other intact.
 *
 * @param snapshotId null if the branch has no snapshot
 * @param committedAt of that snapshot, or else of the metadata
 * @param seenAt the start of the poll that found it to be current
 * @param deletingSince the first of the commits that have only deleted rows since the last load
 * @param times null if they were not asked for, or there is a {@code timesProblem}
 * @param columns the paths of the columns that can have null counts, by field id
 */
public record ManifestFacts(
    @Nullable String snapshotId,
    Instant committedAt,
    Instant seenAt,
    @Nullable Instant deletingSince,
    @Nullable Instant watermark,
    @Nullable EventTimes times,
    @Nullable Problem timesProblem,
    Map<Integer, String> columns,
    @Nullable Problem loadsProblem) {}
