package io.bergwatch.source.manifest;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.cli.demo.LocalTable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.*;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * A table of events whose manifests are real. Its rows are kept in memory instead of in data files,
 * so a test can compare what the manifests prove with what a query would return.
 */
public final class EventTable {
  public record Row(long id, Instant time, String region, String email) {}

  public static final Instant SENTINEL = Instant.parse("9999-12-31T00:00:00Z");
  static final int ID = 1;
  static final int TIME = 2;
  static final int REGION = 3;
  static final int EMAIL = 4;
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(ID, "id", Types.LongType.get()),
          Types.NestedField.optional(TIME, "ts", Types.TimestampType.withZone()),
          Types.NestedField.optional(REGION, "region", Types.StringType.get()),
          Types.NestedField.optional(EMAIL, "email", Types.StringType.get()));

  public final LocalTable local;
  private final Map<String, List<Row>> rowsByFile = new HashMap<>();

  /** Rows are told apart by identity, since an upsert writes an equal one. */
  private final Map<String, Predicate<Row>> deletesByFile = new HashMap<>();

  private long nextId;
  private boolean withBounds = true;

  public EventTable(
      Path directory,
      UnaryOperator<PartitionSpec.Builder> partitions,
      Map<String, String> properties,
      Instant createdAt) {
    local =
        LocalTable.create(
            directory,
            partitions.apply(PartitionSpec.builderFor(SCHEMA)).build(),
            properties,
            createdAt);
  }

  public Table iceberg() {
    return local.iceberg();
  }

  public Row row(Instant time, String region) {
    return row(time, region, "someone@example.com");
  }

  public Row row(Instant time, String region, String email) {
    return new Row(nextId++, time, region, email);
  }

  /** Whether the files that are written from now on have bounds, or only counts. */
  public EventTable withBounds(boolean bounds) {
    withBounds = bounds;
    return this;
  }

  public void append(Row... rows) {
    append(iceberg().newAppend(), List.of(rows));
  }

  public void append(AppendFiles append, List<Row> rows) {
    write(rows).forEach(append::appendFile);
    append.commit();
  }

  /** Copy-on-write: each file that has such a row is written again without it. */
  public void delete(Predicate<Row> doomed) {
    List<FileScanTask> touched =
        files().stream().filter(task -> liveRows(task).anyMatch(doomed)).toList();
    List<Row> kept = touched.stream().flatMap(this::liveRows).filter(doomed.negate()).toList();
    OverwriteFiles overwrite = iceberg().newOverwrite();
    touched.forEach(task -> overwrite.deleteFile(task.file()));
    write(kept).forEach(overwrite::addFile);
    overwrite.commit();
  }

  /**
   * Merge-on-read: a position delete file, or in format 3 a deletion vector, for each such file.
   */
  public void deletePositions(Predicate<Row> doomed, boolean namedByBounds) {
    boolean vectors = TableUtil.formatVersion(iceberg()) >= 3;
    RowDelta delta =
        iceberg().newRowDelta().validateFromSnapshot(iceberg().currentSnapshot().snapshotId());
    for (FileScanTask task : files()) {
      if (liveRows(task).noneMatch(doomed)) {
        continue;
      }
      List<DeleteFile> replaced =
          task.deletes().stream().filter(delete -> delete.format() == FileFormat.PUFFIN).toList();
      replaced.forEach(delta::removeDeletes);
      String path = task.file().location();
      Set<Row> rows = Collections.newSetFromMap(new IdentityHashMap<>());
      rowsByFile.get(path).stream()
          .filter(row -> doomed.test(row) || isDeleted(row, replaced))
          .forEach(rows::add);
      FileMetadata.Builder file =
          FileMetadata.deleteFileBuilder(task.spec())
              .ofPositionDeletes()
              .withPartition(task.partition())
              .withFileSizeInBytes(1);
      if (vectors || !namedByBounds) {
        file.withReferencedDataFile(path).withRecordCount(rows.size());
      } else {
        Map<Integer, ByteBuffer> bounds =
            Map.of(
                MetadataColumns.DELETE_FILE_PATH.fieldId(),
                Conversions.toByteBuffer(Types.StringType.get(), path));
        file.withMetrics(new Metrics((long) rows.size(), null, null, null, null, bounds, bounds));
      }
      if (vectors) {
        file.withContentOffset(4).withContentSizeInBytes(1);
      }
      delta.addDeletes(
          file.withPath(deleteFile(rows::contains, vectors ? "puffin" : "parquet")).build());
    }
    delta.commit();
  }

  /** Equality deletes by id in the partitions of the old rows, and new rows, in one commit. */
  public void upsert(List<Row> deleted, List<Row> added) {
    RowDelta delta = iceberg().newRowDelta();
    byPartition(deleted)
        .forEach(
            (partition, rows) -> {
              Set<Long> ids = rows.stream().map(Row::id).collect(toSet());
              delta.addDeletes(
                  FileMetadata.deleteFileBuilder(iceberg().spec())
                      .ofEqualityDeletes(ID)
                      .withPartition(partition)
                      .withPath(deleteFile(row -> ids.contains(row.id()), "parquet"))
                      .withRecordCount(ids.size())
                      .withFileSizeInBytes(1)
                      .build());
            });
    write(added).forEach(delta::addRows);
    delta.commit();
  }

  /** Writes the live rows of those files again, under the current partition spec. */
  public void compact(Predicate<FileScanTask> chosen) {
    List<FileScanTask> tasks = files().stream().filter(chosen).toList();
    if (!tasks.isEmpty()) {
      RewriteFiles rewrite =
          iceberg().newRewrite().validateFromSnapshot(iceberg().currentSnapshot().snapshotId());
      tasks.forEach(task -> rewrite.deleteFile(task.file()));
      write(tasks.stream().flatMap(this::liveRows).toList()).forEach(rewrite::addFile);
      rewrite.commit();
    }
  }

  /** What a query would return. Iceberg's own planning says which delete files apply. */
  public List<Row> liveRows() {
    return files().stream().flatMap(this::liveRows).toList();
  }

  List<Row> rowsAddedBy(Snapshot snapshot) {
    return StreamSupport.stream(
            SnapshotChanges.builderFor(iceberg())
                .snapshot(snapshot)
                .build()
                .addedDataFiles()
                .spliterator(),
            false)
        .flatMap(file -> rowsByFile.get(file.location()).stream())
        .toList();
  }

  private Stream<Row> liveRows(FileScanTask task) {
    return rowsByFile.get(task.file().location()).stream()
        .filter(row -> !isDeleted(row, task.deletes()));
  }

  private boolean isDeleted(Row row, List<DeleteFile> deletes) {
    return deletes.stream().anyMatch(delete -> deletesByFile.get(delete.location()).test(row));
  }

  /** In the order of their paths, so that a seed repeats its history. */
  private List<FileScanTask> files() {
    return StreamSupport.stream(iceberg().newScan().planFiles().spliterator(), false)
        .sorted(Comparator.comparing(task -> task.file().location()))
        .toList();
  }

  private String deleteFile(Predicate<Row> deletes, String format) {
    String path = "/data/deletes-%d.%s".formatted(deletesByFile.size(), format);
    deletesByFile.put(path, deletes);
    return path;
  }

  /** One file for each partition. */
  List<DataFile> write(List<Row> rows) {
    List<DataFile> files = new ArrayList<>();
    byPartition(rows)
        .forEach(
            (partition, own) -> {
              String path = "/data/%05d.parquet".formatted(rowsByFile.size());
              rowsByFile.put(
                  path,
                  own.stream()
                      .map(row -> new Row(row.id(), row.time(), row.region(), row.email()))
                      .toList());
              files.add(
                  DataFiles.builder(iceberg().spec())
                      .withPath(path)
                      .withPartition(partition)
                      .withFileSizeInBytes(1)
                      .withMetrics(metrics(own))
                      .build());
            });
    return files;
  }

  private Map<PartitionKey, List<Row>> byPartition(List<Row> rows) {
    return rows.stream()
        .collect(groupingBy(this::partitionOf, LinkedHashMap::new, Collectors.toList()));
  }

  private PartitionKey partitionOf(Row row) {
    GenericRecord record = GenericRecord.create(iceberg().schema());
    record.set(TIME - 1, micros(row));
    record.set(REGION - 1, row.region());
    PartitionKey key = new PartitionKey(iceberg().spec(), iceberg().schema());
    key.partition(record);
    return key;
  }

  private Metrics metrics(List<Row> rows) {
    List<Long> times =
        rows.stream().map(EventTable::micros).filter(Objects::nonNull).sorted().toList();
    Map<Integer, Long> nulls =
        Map.of(
            ID,
            0L,
            TIME,
            nulls(rows, Row::time),
            REGION,
            nulls(rows, Row::region),
            EMAIL,
            nulls(rows, Row::email));
    boolean bounded = withBounds && !times.isEmpty();
    return new Metrics(
        (long) rows.size(),
        null,
        null,
        nulls,
        null,
        bounded ? bound(times.get(0)) : null,
        bounded ? bound(times.get(times.size() - 1)) : null);
  }

  static long nulls(List<Row> rows, Function<Row, Object> column) {
    return rows.stream().filter(row -> column.apply(row) == null).count();
  }

  private static Map<Integer, ByteBuffer> bound(long micros) {
    return Map.of(TIME, Conversions.toByteBuffer(Types.LongType.get(), micros));
  }

  private static Long micros(Row row) {
    return row.time() == null ? null : row.time().toEpochMilli() * 1_000;
  }
}
