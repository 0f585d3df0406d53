package io.bergwatch.source.iceberg;

import io.bergwatch.source.storage.Locations;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's files are now, which for a moved table is not where they were written.
 *
 * @param metadataLocation where the metadata file was read
 * @param tableLocation the table's root, as the writer knew it
 */
public record TablePaths(String metadataLocation, @Nullable String tableLocation) {
  /**
   * The current location of a file that the metadata refers to. The written path is used only
   * inside a table that has not moved, so metadata cannot redirect the reader to another bucket or
   * store.
   */
  public String resolve(String writtenPath) {
    return isInTable(metadataLocation) && isInTable(writtenPath) && !writtenPath.contains("/../")
        ? writtenPath
        : Locations.child(Locations.parent(metadataLocation), Locations.name(writtenPath));
  }

  /** The table's root as it is now. */
  public String root() {
    return tableLocation != null && isInTable(metadataLocation)
        ? Locations.normalize(tableLocation)
        : Locations.parent(Locations.parent(metadataLocation));
  }

  private boolean isInTable(String path) {
    return tableLocation != null
        && Locations.normalize(path).startsWith(Locations.normalize(tableLocation) + "/");
  }
}
