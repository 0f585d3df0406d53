package io.bergwatch.query.upkeep;

import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TableSize;
import io.bergwatch.query.upkeep.Advice.Kind;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Advises on one table, from the totals that its metadata keeps. */
public final class Upkeep {
  private static final long MEBIBYTE = 1 << 20;
  private static final int MANY_FILES = 100;
  private static final long SMALL_FILE = 16 * MEBIBYTE;
  private static final int MANY_DELETE_FILES = 50;
  private static final int DATA_FILES_PER_DELETE_FILE = 10;
  private static final int MANY_SNAPSHOTS = 100;
  private static final Duration OLD_SNAPSHOT = Duration.ofDays(30);
  private static final long LARGE_METADATA = 10 * MEBIBYTE;

  private final Statements statements;
  private final TableSize footprint;

  private Upkeep(TableName table, TableSize footprint) {
    this.statements = new Statements(table);
    this.footprint = footprint;
  }

  /** None for a Delta table: Iceberg's maintenance would delete files that Delta still uses. */
  public static List<Advice> advise(TableName table, @Nullable TableFacts facts, Instant now) {
    if (facts == null || facts.iceberg() == null || facts.delta() != null) {
      return List.of();
    }
    Upkeep upkeep = new Upkeep(table, facts.iceberg().footprint());
    return Stream.of(
            upkeep.smallFiles(),
            upkeep.deleteFiles(),
            upkeep.oldSnapshots(now),
            upkeep.largeMetadata())
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Advice> smallFiles() {
    Long files = footprint.dataFiles();
    Long bytes = footprint.fileBytes();
    if (files == null
        || bytes == null
        || bytes <= 0
        || files < MANY_FILES
        || bytes / files >= SMALL_FILE) {
      return Optional.empty();
    }
    return Optional.of(
        new Advice(
            Kind.SMALL_FILES,
            "its %s average %s, which slows every scan: compact them"
                .formatted(Text.count(files, "data file"), size(bytes / files)),
            statements.sparkCall("rewrite_data_files", ""),
            statements.trinoExecute("optimize")));
  }

  private Optional<Advice> deleteFiles() {
    Long deletes = footprint.deleteFiles();
    Long files = footprint.dataFiles();
    if (deletes == null
        || files == null
        || deletes < MANY_DELETE_FILES
        || deletes < files / DATA_FILES_PER_DELETE_FILE) {
      return Optional.empty();
    }
    return Optional.of(
        new Advice(
            Kind.DELETE_FILES,
            "readers have to merge %s into %s: rewrite the data"
                .formatted(Text.count(deletes, "delete file"), Text.count(files, "data file")),
            statements.sparkCall(
                "rewrite_data_files",
                "options => map('delete-file-threshold', '1', 'remove-dangling-deletes', 'true')"),
            statements.trinoExecute("optimize")));
  }

  private Optional<Advice> oldSnapshots(Instant now) {
    Instant oldest = footprint.oldestSnapshot();
    if (oldest == null
        || footprint.snapshots() < MANY_SNAPSHOTS
        || oldest.isAfter(now.minus(OLD_SNAPSHOT))) {
      return Optional.empty();
    }
    return Optional.of(
        expire(
            Kind.UNEXPIRED_SNAPSHOTS,
            "it keeps %s, the oldest from %s, and every file that they use: expire those that nobody will travel back to"
                .formatted(Text.count(footprint.snapshots(), "snapshot"), Text.time(oldest))));
  }

  private Optional<Advice> largeMetadata() {
    if (footprint.metadataBytes() < LARGE_METADATA) {
      return Optional.empty();
    }
    return Optional.of(
        expire(
            Kind.LARGE_METADATA,
            "every query reads, and every commit rewrites, %s of metadata with %s: expire snapshots, or commit less often"
                .formatted(
                    size(footprint.metadataBytes()),
                    Text.count(footprint.snapshots(), "snapshot"))));
  }

  private Advice expire(Kind kind, String message) {
    return new Advice(
        kind,
        message,
        statements.sparkCall("expire_snapshots", ""),
        statements.trinoExecute("expire_snapshots(retention_threshold => '7d')"));
  }

  private static String size(long bytes) {
    return bytes >= MEBIBYTE
        ? String.format(Locale.ROOT, "%.1f MiB", (double) bytes / MEBIBYTE)
        : String.format(Locale.ROOT, "%.1f KiB", bytes / 1024.0);
  }
}
