package io.bergwatch.model.manifest;

import org.jspecify.annotations.Nullable;

/**
 * How far a table's manifests have been read. It is small enough for the table's status.
 *
 * @param tag the catalog's mark of the metadata that was read
 * @param progress changes with each part of a read that takes several
 */
public record ManifestCursor(ManifestQuery query, String tag, Stage stage, int progress) {
  public enum Stage {
    READING,
    /** A file could not be read, so the read is tried again later. */
    FAILED,
    DONE
  }

  public boolean isFor(ManifestQuery wanted, @Nullable String currentTag) {
    return query.equals(wanted) && tag.equals(currentTag);
  }
}
