package io.bergwatch.source.history;

import io.bergwatch.model.table.Warning;
import io.bergwatch.source.iceberg.MetadataFile;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a catalog says that a table stands.
 *
 * @param tag stays the same for as long as nothing else here changes, and holds no secret
 * @param metadataLocation the current Iceberg metadata file; null for a Delta table that has none
 * @param metadata that file's content, when the catalog has read it already
 * @param tableLocation the table's real root, when the catalog knows better than the metadata
 * @param delta what the catalog knows of the Delta side; null when it sees no sign of one
 * @param rivals other files that may be the current one, when a directory cannot tell
 */
public record Pointer(
    String tag,
    @Nullable String metadataLocation,
    @Nullable MetadataFile metadata,
    @Nullable String tableLocation,
    @Nullable DeltaHint delta,
    List<MetadataFile> rivals,
    List<Warning> warnings) {

  /** The table is a Delta table. Versions that a catalog gives outrank those found in storage. */
  public record DeltaHint(
      @Nullable Long convertedVersion, @Nullable Instant convertedAt, @Nullable Long head) {
    public static final DeltaHint EMPTY = new DeltaHint(null, null, null);
  }

  /** A plain pointer to a metadata file, which serves as its own tag. */
  public static Pointer to(String metadataLocation) {
    return new Pointer(metadataLocation, metadataLocation, null, null, null, List.of(), List.of());
  }
}
