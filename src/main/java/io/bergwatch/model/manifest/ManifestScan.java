package io.bergwatch.model.manifest;

import io.bergwatch.model.Key;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of reading manifests, and all that the next read needs in order to read only what has
 * changed. Manifests never change, so a read gives the same facts from any earlier scan.
 *
 * @param facts from the last read that came to an end; null before the first
 * @param loadsKey what was read of each load
 * @param loads the recent ones among the snapshot's ancestors, oldest first
 */
public record ManifestScan(
    ManifestCursor cursor,
    @Nullable ManifestFacts facts,
    @Nullable TimeIndex timeIndex,
    String loadsKey,
    List<Load> loads) {
  public static final Key<ManifestScan> KEY = new Key<>("manifests", ManifestScan.class);

  public boolean finished() {
    return cursor.stage() != ManifestCursor.Stage.READING;
  }

  /** A measure of its size in memory. */
  public int entries() {
    int ofLoads = loads.stream().mapToInt(load -> 1 + load.nulls().size()).sum();
    return 10
        + ofLoads
        + (timeIndex == null ? 0 : timeIndex.manifests().size() + 10 * timeIndex.groups().size());
  }
}
