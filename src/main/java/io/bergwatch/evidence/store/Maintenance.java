package io.bergwatch.evidence.store;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an evidence table's files few and its history short. Most runs find nothing to do, and
 * commit nothing.
 */
record Maintenance(Table table, Instant now) {
  private static final long SMALL_FILE_BYTES = 8 << 20;
  private static final int MAX_SMALL_FILES = 24;
  private static final int MAX_PARTITIONS_PER_RUN = 20;
  private static final int SNAPSHOTS_KEPT = 50;

  /** The partitions are keyed by the time at which each ends. */
  void run(Map<Instant, List<FileScanTask>> partitions, @Nullable Duration retention) {
    List<DataFile> expired = new ArrayList<>();
    List<List<DataFile>> toMerge = new ArrayList<>();
    partitions.forEach(
        (end, tasks) -> {
          // Merging a file that someone has deleted rows from would bring them back.
          List<DataFile> small =
              tasks.stream()
                  .filter(task -> task.deletes().isEmpty())
                  .map(FileScanTask::file)
                  .filter(file -> file.fileSizeInBytes() < SMALL_FILE_BYTES)
                  .limit(4L * MAX_SMALL_FILES)
                  .toList();
          if (retention != null && end.plus(retention).isBefore(now)) {
            tasks.forEach(task -> expired.add(task.file()));
          } else if (small.size()
              > (end.plus(Duration.ofHours(1)).isBefore(now) ? 1 : MAX_SMALL_FILES)) {
            toMerge.add(small);
          }
        });
    merge(toMerge.stream().limit(MAX_PARTITIONS_PER_RUN).toList());
    if (!expired.isEmpty()) {
      DeleteFiles delete = table.newDelete();
      expired.forEach(delete::deleteFile);
      delete.commit();
    }
    expireSnapshots();
  }

  /** The commit fails if another writer has merged one of the files. */
  private void merge(List<List<DataFile>> groups) {
    if (groups.isEmpty()) {
      return;
    }
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    for (List<DataFile> files : groups) {
      files.forEach(rewrite::deleteFile);
      rewrite.addFile(
          DataFileWriter.write(
              table,
              files.get(0).partition(),
              rows ->
                  files.forEach(
                      file -> DataFileReader.read(table.io(), file, table.schema(), rows))));
    }
    rewrite.commit();
  }

  /** Keeps the last day's snapshots, up to a number, so that running queries keep their files. */
  private void expireSnapshots() {
    List<Long> times =
        StreamSupport.stream(table.snapshots().spliterator(), false)
            .map(Snapshot::timestampMillis)
            .sorted()
            .toList();
    if (times.size() > 2 * SNAPSHOTS_KEPT) {
      table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(SNAPSHOTS_KEPT).commit();
    } else if (times.size() > 1 && times.get(0) < now.minus(Duration.ofDays(2)).toEpochMilli()) {
      table
          .expireSnapshots()
          .expireOlderThan(now.minus(Duration.ofDays(1)).toEpochMilli())
          .commit();
    }
  }
}
