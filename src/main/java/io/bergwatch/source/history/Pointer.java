package io.bergwatch.source.history;

import io.bergwatch.model.table.Warning;
import io.bergwatch.source.iceberg.Branch;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.Storage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table's current metadata, according to its catalog.
 *
 * @param tag changes whenever another component changes; contains no secret
 * @param metadataLocation the current Iceberg metadata file; null for a Delta table that has none
 * @param metadata that file's content, when the catalog has read it already
 * @param tableLocation the table's real root, when the catalog knows better than the metadata
 * @param delta the Delta versions that the catalog knows; null if it sees no Delta table
 * @param candidates the files that may be current, when a directory cannot tell which one is
 */
@RecordBuilder
public record Pointer(
    String tag,
    @Nullable String metadataLocation,
    @Nullable MetadataFile metadata,
    @Nullable String tableLocation,
    @Nullable DeltaHint delta,
    List<MetadataFile> candidates,
    List<Warning> warnings)
    implements PointerBuilder.With {

  /** The code of the warning that comes with candidates. */
  public static final String AMBIGUOUS = "ambiguous_metadata";

  /**
   * Marks a Delta table. Versions from the catalog override those found in storage.
   *
   * @param stagedCommits the file of each commit that the catalog has accepted and not yet
   *     published
   */
  public record DeltaHint(
      @Nullable Long convertedVersion,
      @Nullable Instant convertedAt,
      @Nullable Long head,
      Map<Long, String> stagedCommits) {
    public static final DeltaHint EMPTY = new DeltaHint(null, null, null, Map.of());
  }

  /** A pointer to a metadata file, with the location as the tag. */
  public static Pointer to(String metadataLocation) {
    return new Pointer(metadataLocation, metadataLocation, null, null, null, List.of(), List.of());
  }

  /** The same pointer, with the content of its metadata file. */
  public Pointer withMetadataRead(Storage storage) {
    return metadata != null || metadataLocation == null
        ? this
        : withMetadata(MetadataFile.read(storage, metadataLocation));
  }

  /** Null unless it has the content of a metadata file that describes the table's data. */
  public @Nullable Branch branch(String name) {
    return metadata == null || metadata.isPlaceholder() ? null : Branch.of(metadata, name);
  }
}
