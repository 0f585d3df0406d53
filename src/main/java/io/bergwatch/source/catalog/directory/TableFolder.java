package io.bergwatch.source.catalog.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.iceberg.MetadataFileName;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.support.text.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Detects whether a location is a metadata file, a table's folder, or neither. */
final class TableFolder {
  static final String METADATA = "metadata";
  static final String DELTA_LOG = "_delta_log";

  /** Where Databricks keeps the Iceberg metadata of a Delta table. */
  private static final String UNIFORM_METADATA = "_iceberg/metadata";

  private static final String DELTA_ONLY_TAG = "delta";
  private static final byte[] SQLITE_MAGIC = "SQLite format 3".getBytes(UTF_8);

  private final Storage storage;
  private final String location;

  TableFolder(Storage storage, String location) {
    this.storage = storage;
    this.location = Locations.normalize(location);
  }

  boolean isTable() {
    return singleFile().isPresent()
        || metadataFolder().isPresent()
        || hasDeltaLog()
        || asMetadataFolder().isPresent();
  }

  /** The table's own folder is listed only as a last resort: it may hold millions of data files. */
  Lookup lookup(@Nullable String knownTag) {
    Storage.Entry file = singleFile().orElse(null);
    if (file != null) {
      String tag = Digest.of(location + "/" + file.size() + "/" + file.modifiedAt());
      if (!tag.equals(knownTag)) {
        rejectDatabase();
      }
      return Lookup.of(Pointer.to(location).withTag(tag), knownTag);
    }
    MetadataFolder folder = metadataFolder().orElse(null);
    if (folder != null) {
      return lookupIn(folder, knownTag);
    }
    if (hasDeltaLog()) {
      Pointer.DeltaHint delta = Pointer.DeltaHint.EMPTY;
      return Lookup.of(
          new Pointer(DELTA_ONLY_TAG, null, null, location, delta, List.of(), List.of()), knownTag);
    }
    return asMetadataFolder().map(own -> lookupIn(own, knownTag)).orElse(Lookup.MISSING);
  }

  private Lookup lookupIn(MetadataFolder folder, @Nullable String knownTag) {
    String tag = folder.tag();
    String root = folder.location().equals(location) ? Locations.parent(location) : location;
    return tag.equals(knownTag)
        ? Lookup.UNCHANGED
        : new Lookup.Found(new CurrentFileFinder(folder, storage).find(tag, root));
  }

  private void rejectDatabase() {
    if (MetadataFileName.parse(Locations.name(location)).isPresent()) {
      return;
    }
    try (InputStream in = storage.open(location)) {
      if (Arrays.equals(in.readNBytes(SQLITE_MAGIC.length), SQLITE_MAGIC)) {
        throw new ReadException(
            Reason.UNSUPPORTED,
            "%s is a SQLite database, not a table. To watch the tables of this catalog, add it under catalogs in --config, with type: jdbc and uri: jdbc:sqlite:%1$s."
                .formatted(location));
      }
    } catch (IOException e) {
      throw JsonFiles.failure(location, e);
    }
  }

  /** With {@code write.metadata.path}, it can have any name. One with subfolders is a warehouse. */
  private Optional<MetadataFolder> asMetadataFolder() {
    return Optional.of(new MetadataFolder(storage, location))
        .filter(folder -> !folder.isEmpty() && !folder.hasSubfolders());
  }

  /** A remote store charges for each request, so only a likely file name is checked there. */
  private Optional<Storage.Entry> singleFile() {
    boolean likely = location.matches(".*\\.(json|gz|zstd)");
    return likely || Locations.scheme(location).equals("file")
        ? storage.stat(location)
        : Optional.empty();
  }

  private Optional<MetadataFolder> metadataFolder() {
    List<String> candidates =
        new ArrayList<>(
            List.of(
                Locations.child(location, METADATA), Locations.child(location, UNIFORM_METADATA)));
    if (Locations.name(location).equals(METADATA)) {
      candidates.add(location);
    }
    for (String candidate : candidates) {
      MetadataFolder folder = new MetadataFolder(storage, candidate);
      if (!folder.isEmpty()) {
        return Optional.of(folder);
      }
    }
    return Optional.empty();
  }

  private boolean hasDeltaLog() {
    String log = Locations.child(location, DELTA_LOG);
    return storage.stat(Locations.child(log, "00000000000000000000.json")).isPresent()
        || storage.stat(Locations.child(log, "_last_checkpoint")).isPresent()
        || storage.list(log).stream().anyMatch(entry -> entry.name().endsWith(".json"));
  }
}
