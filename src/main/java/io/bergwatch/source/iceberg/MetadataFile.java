package io.bergwatch.source.iceberg;

import static java.util.Comparator.naturalOrder;

import com.fasterxml.jackson.core.JsonParser;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a monitor needs of one Iceberg metadata file.
 *
 * @param location where the file was read, which for a moved table is not where it was written
 * @param bytes its size as plain JSON
 * @param tableLocation the table's root, as the writer knew it
 * @param conversion null unless the file was made from a Delta table
 * @param log the files before this one, oldest first
 */
public record MetadataFile(
    String location,
    long bytes,
    int formatVersion,
    @Nullable String tableUuid,
    @Nullable String tableLocation,
    Instant updatedAt,
    @Nullable Conversion conversion,
    List<Predecessor> log,
    Layout layout,
    Snapshots snapshots) {

  /** An entry of {@code metadata-log}. */
  public record Predecessor(String writtenAs, Instant updatedAt) {
    public String name() {
      return Locations.name(writtenAs);
    }
  }

  /** Reads the file as a stream. Every failure is a {@link ReadException} that names it. */
  public static MetadataFile read(Storage storage, String location) {
    return JsonFiles.read(storage, location, parser -> parse(parser, location));
  }

  /**
   * Reads the object that the parser is on, or is about to come to, and leaves the parser on its
   * end. A parser from {@link JsonFiles#parser} holds to all the limits.
   *
   * @throws ReadException when the content is no table metadata, or is past a limit
   * @throws IOException as the parser does; {@link JsonFiles#failure} puts that in words
   */
  public static MetadataFile parse(JsonParser parser, String location) throws IOException {
    return new MetadataParser(parser, location).parse();
  }

  /** For a response that names the file only after its content. */
  public MetadataFile withLocation(String newLocation) {
    return new MetadataFile(
        newLocation,
        bytes,
        formatVersion,
        tableUuid,
        tableLocation,
        updatedAt,
        conversion,
        log,
        layout,
        snapshots);
  }

  public String name() {
    return Locations.name(location);
  }

  /** The files before this one. Some writers name the file itself in its log too. */
  public List<Predecessor> predecessors() {
    String own = name();
    return log.stream().filter(entry -> !entry.name().equals(own)).toList();
  }

  /**
   * Where another file of the metadata lies now. A path is followed only within a table that has
   * not moved, so no file can send the reader to another bucket or store.
   */
  public String resolve(String writtenAs) {
    return isInTable(location) && isInTable(writtenAs) && !writtenAs.contains("/../")
        ? writtenAs
        : Locations.child(Locations.parent(location), Locations.name(writtenAs));
  }

  /** The table's root as it is now. */
  public String root() {
    return tableLocation != null && isInTable(location)
        ? Locations.normalize(tableLocation)
        : Locations.parent(Locations.parent(location));
  }

  private boolean isInTable(String path) {
    return tableLocation != null
        && Locations.normalize(path).startsWith(Locations.normalize(tableLocation) + "/");
  }

  /** UniForm's first file holds nothing of the table yet, and its schema has other field ids. */
  public boolean isPlaceholder() {
    return conversion != null && conversion.version() == null;
  }

  /** The oldest time that the file shows. */
  Instant oldestTime() {
    return Stream.of(
            Stream.of(updatedAt),
            log.stream().map(Predecessor::updatedAt),
            snapshots.oldest().stream())
        .flatMap(times -> times)
        .min(naturalOrder())
        .orElseThrow();
  }
}
