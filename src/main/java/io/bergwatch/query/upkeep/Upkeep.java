package io.bergwatch.query.upkeep;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TableSize;
import io.bergwatch.query.upkeep.Advice.Kind;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
  private final TableSize size;
  private final List<Advice> advice = new ArrayList<>();

  private Upkeep(TableName table, TableSize size) {
    this.statements = new Statements(table);
    this.size = size;
  }

  /** None for a Delta table: Iceberg's maintenance would delete files that Delta still uses. */
  public static List<Advice> advise(TableName table, @Nullable TableFacts facts, Instant now) {
    if (facts == null || facts.iceberg() == null || facts.delta() != null) {
      return List.of();
    }
    Upkeep upkeep = new Upkeep(table, facts.iceberg().footprint());
    upkeep.checkFileSizes();
    upkeep.checkDeleteFiles();
    upkeep.checkSnapshots(now);
    upkeep.checkMetadataSize();
    return List.copyOf(upkeep.advice);
  }

  private void checkFileSizes() {
    long files = requireNonNullElse(size.dataFiles(), 0L);
    long bytes = requireNonNullElse(size.fileBytes(), 0L);
    if (bytes > 0 && files >= MANY_FILES && bytes / files < SMALL_FILE) {
      adviseRewrite(
          Kind.SMALL_FILES,
          "its %s average %s, which slows every scan: compact them"
              .formatted(Text.count(files, "data file"), formatBytes(bytes / files)),
          "");
    }
  }

  private void checkDeleteFiles() {
    long deletes = requireNonNullElse(size.deleteFiles(), 0L);
    Long files = size.dataFiles();
    if (files != null
        && deletes >= Math.max(MANY_DELETE_FILES, files / DATA_FILES_PER_DELETE_FILE)) {
      adviseRewrite(
          Kind.DELETE_FILES,
          "readers have to merge %s into %s: rewrite the data"
              .formatted(Text.count(deletes, "delete file"), Text.count(files, "data file")),
          "options => map('delete-file-threshold', '1', 'remove-dangling-deletes', 'true')");
    }
  }

  private void checkSnapshots(Instant now) {
    Instant oldest = size.oldestSnapshot();
    if (oldest != null
        && size.snapshots() >= MANY_SNAPSHOTS
        && !oldest.isAfter(now.minus(OLD_SNAPSHOT))) {
      adviseExpiry(
          Kind.UNEXPIRED_SNAPSHOTS,
          "it keeps %s, the oldest from %s, and every file that they use: expire those that nobody will travel back to"
              .formatted(Text.count(size.snapshots(), "snapshot"), Text.time(oldest)));
    }
  }

  private void checkMetadataSize() {
    if (size.metadataBytes() >= LARGE_METADATA) {
      adviseExpiry(
          Kind.LARGE_METADATA,
          "every query reads, and every commit rewrites, %s of metadata with %s: expire snapshots, or commit less often"
              .formatted(
                  formatBytes(size.metadataBytes()), Text.count(size.snapshots(), "snapshot")));
    }
  }

  private void adviseRewrite(Kind kind, String message, String sparkArguments) {
    String spark = statements.sparkCall("rewrite_data_files", sparkArguments);
    advice.add(new Advice(kind, message, spark, statements.trinoExecute("optimize")));
  }

  private void adviseExpiry(Kind kind, String message) {
    String trino = statements.trinoExecute("expire_snapshots(retention_threshold => '7d')");
    advice.add(new Advice(kind, message, statements.sparkCall("expire_snapshots", ""), trino));
  }

  private static String formatBytes(long bytes) {
    return bytes >= MEBIBYTE
        ? String.format(Locale.ROOT, "%.1f MiB", (double) bytes / MEBIBYTE)
        : String.format(Locale.ROOT, "%.1f KiB", bytes / 1024.0);
  }
}
