package io.bergwatch.source.iceberg;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.TableSize;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an Iceberg metadata file that the monitor uses.
 *
 * @param location where the file was read; for a moved table, not where it was written
 * @param bytes its size as plain JSON
 * @param tableLocation the table's root, as the writer knew it
 * @param conversion null unless the file was made from a Delta table
 * @param log the files before this one, oldest first
 */
@RecordBuilder
public record MetadataFile(
    String location,
    long bytes,
    int formatVersion,
    @Nullable String tableUuid,
    @Nullable String tableLocation,
    Instant updatedAt,
    @Nullable DeltaConversion conversion,
    Map<String, String> ruleProperties,
    List<Predecessor> log,
    TableLayout layout,
    Snapshots snapshots)
    implements MetadataFileBuilder.With {

  private static final Duration MAX_PAUSE_IN_CONVERSION = Duration.ofSeconds(30);

  /** An entry of {@code metadata-log}. */
  public record Predecessor(String writtenPath, Instant updatedAt) {
    public String name() {
      return Locations.name(writtenPath);
    }
  }

  /** Reads the file as a stream. Every failure is a {@link ReadException} that names it. */
  public static MetadataFile read(Storage storage, String location) {
    return JsonFiles.read(storage, location, parser -> parse(parser, location));
  }

  /**
   * Reads the current or next object, and leaves the parser on its last token. Use a parser from
   * {@link JsonFiles#parser}, which enforces the limits.
   *
   * @throws ReadException if the content is not table metadata, or exceeds a limit
   * @throws IOException from the parser; {@link JsonFiles#failure} translates it
   */
  public static MetadataFile parse(JsonParser parser, String location) throws IOException {
    return new MetadataParser(parser, location).parse();
  }

  public String name() {
    return Locations.name(location);
  }

  /** The files before this one. Some writers name the file itself in its log too. */
  public List<Predecessor> predecessors() {
    String own = name();
    return log.stream().filter(entry -> !entry.name().equals(own)).toList();
  }

  public TablePaths paths() {
    return new TablePaths(location, tableLocation);
  }

  /** UniForm's first file has no data yet, and its schema has different field ids. */
  public boolean isPlaceholder() {
    return conversion != null && conversion.version() == null;
  }

  Instant oldestTime() {
    return Stream.of(
            Stream.of(updatedAt),
            log.stream().map(Predecessor::updatedAt),
            snapshots.oldest().stream())
        .flatMap(times -> times)
        .min(naturalOrder())
        .orElseThrow();
  }

  TableSize sizeAt(long snapshotId) {
    Snapshot head = snapshots.find(snapshotId);
    return new TableSize(
        bytes,
        snapshots.size(),
        snapshots.oldest().orElse(null),
        head == null ? null : Snapshot.orNull(head.totalRecords()),
        head == null ? null : Snapshot.orNull(head.totalDataFiles()),
        head == null ? null : Snapshot.orNull(head.totalDeleteFiles()),
        head == null ? null : Snapshot.orNull(head.totalBytes()));
  }

  /**
   * When the conversion of a Delta commit ended: with the first Iceberg commit after it, or with
   * the last of a quick series, which a converter makes when it catches up.
   */
  public Instant endOfConversionAfter(Instant deltaCommit) {
    Instant end = null;
    for (Instant commit :
        snapshots.commitTimes().filter(at -> !at.isBefore(deltaCommit)).toList()) {
      if (end != null && commit.isAfter(end.plus(MAX_PAUSE_IN_CONVERSION))) {
        break;
      }
      end = commit;
    }
    return requireNonNullElse(end, updatedAt);
  }
}
