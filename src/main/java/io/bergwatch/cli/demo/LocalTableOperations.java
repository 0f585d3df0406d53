package io.bergwatch.cli.demo;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** Commits to a folder as {@code metadata/vN.metadata.json}, for one writer at a time. */
final class LocalTableOperations implements TableOperations {
  private final FileIO io = new LocalFileIO();
  private final Path directory;
  private int version;
  private @Nullable TableMetadata current;
  private @Nullable Instant commitTime;

  LocalTableOperations(Path directory) {
    this.directory = directory;
    version = newestVersion();
    if (version > 0) {
      current = TableMetadataParser.read(io, file(version).toString());
    }
  }

  private int newestVersion() {
    String[] names =
        requireNonNullElse(directory.resolve("metadata").toFile().list(), new String[0]);
    return Stream.of(names)
        .filter(name -> name.matches("v\\d+\\.metadata\\.json"))
        .mapToInt(name -> Integer.parseInt(name.substring(1, name.indexOf('.'))))
        .max()
        .orElse(0);
  }

  /** Sets the timestamp of the next commit only. */
  void setNextCommitTime(Instant time) {
    commitTime = time;
  }

  @Override
  public @Nullable TableMetadata current() {
    return current;
  }

  @Override
  public @Nullable TableMetadata refresh() {
    return current;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Iceberg's contract: base is the same object as current
  public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
    Path file = file(version + 1);
    if (base != current || Files.exists(file)) {
      throw new CommitFailedException("Another writer has changed the table at %s", directory);
    }
    JsonNode json = JsonUtil.parse(TableMetadataParser.toJson(metadata), node -> node);
    if (commitTime != null) {
      setTimestamps((ObjectNode) json, base, commitTime.toEpochMilli());
      commitTime = null;
    }
    current = TableMetadataParser.fromJson(file.toString(), json);
    LocalFileIO.writeAtomically(file, json.toString());
    version++;
    CatalogUtil.deleteRemovedMetadataFiles(io, base, current);
  }

  /** Iceberg always uses the system clock, so the timestamps are replaced afterwards. */
  private static void setTimestamps(ObjectNode json, @Nullable TableMetadata base, long time) {
    json.put("last-updated-ms", time);
    for (JsonNode snapshot : json.path("snapshots")) {
      if (base == null || base.snapshot(snapshot.path("snapshot-id").asLong()) == null) {
        ((ObjectNode) snapshot).put("timestamp-ms", time);
      }
    }
    Snapshot head = base == null ? null : base.currentSnapshot();
    JsonNode log = json.path("snapshot-log");
    if (log.get(log.size() - 1) instanceof ObjectNode newest
        && (head == null || head.snapshotId() != newest.path("snapshot-id").asLong())) {
      newest.put("timestamp-ms", time);
    }
  }

  private Path file(int number) {
    return Path.of(metadataFileLocation("v" + number + ".metadata.json"));
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return directory.resolve("metadata").resolve(fileName).toString();
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(directory.toString(), Map.of());
  }
}
