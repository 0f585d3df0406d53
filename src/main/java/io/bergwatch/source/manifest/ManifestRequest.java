package io.bergwatch.source.manifest;

import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.iceberg.Branch;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The manifests to read after a poll that loaded a table's metadata.
 *
 * @param tag the catalog's mark of that metadata
 * @param branch null if the table has no Iceberg metadata yet
 * @param seenAt the start of the poll
 */
public record ManifestRequest(
    TableName table, ManifestQuery query, String tag, @Nullable Branch branch, Instant seenAt) {
  /** The same for the time when that ancestor was the branch's head. */
  public Optional<ManifestRequest> asOf(String snapshotId, Instant at) {
    return Optional.ofNullable(branch)
        .flatMap(present -> present.asOf(Long.parseLong(snapshotId)))
        .map(past -> new ManifestRequest(table, query, tag, past, at));
  }
}
