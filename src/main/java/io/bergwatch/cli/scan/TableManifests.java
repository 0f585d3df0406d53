package io.bergwatch.cli.scan;

import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.source.TablePoller;
import io.bergwatch.source.manifest.ManifestRequest;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One table's manifests, which can be read for as long as its catalog's scan is open. */
public record TableManifests(ManifestRequest request, TablePoller poller) {
  ManifestScan present(@Nullable ManifestScan earlier) {
    return poller.scan(request, earlier, () -> false);
  }

  /**
   * What a poll at that time would have read. Empty unless the snapshot is an ancestor of the
   * current one.
   */
  public Optional<ManifestScan> past(
      String snapshotId, Instant at, @Nullable ManifestScan earlier) {
    return request.asOf(snapshotId, at).map(then -> poller.scan(then, earlier, () -> false));
  }
}
