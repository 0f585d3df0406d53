package io.bergwatch.cli.demo;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Types;

/**
 * An Iceberg table in a local folder, written through Iceberg's API. The metadata files, manifest
 * lists and manifests are real; the data files that they name are never written.
 *
 * <p>Every method that changes the table makes one commit. Not safe for use by several threads.
 */
public final class LocalTable {
  /** The default schema. */
  public static final Schema ORDERS =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "customer", Types.StringType.get()),
          Types.NestedField.optional(3, "quantity", Types.IntegerType.get()),
          Types.NestedField.optional(4, "amount", Types.DecimalType.of(9, 2)),
          Types.NestedField.optional(5, "created_at", Types.TimestampType.withZone()));

  private static final long BYTES_PER_ROW = 120;

  private final LocalTableOperations operations;
  private final Table table;

  private LocalTable(LocalTableOperations operations) {
    this.operations = operations;
    this.table = new BaseTable(operations, "local", report -> {});
  }

  /** A new, empty table with the schema {@link #ORDERS}. */
  public static LocalTable create(Path directory) {
    return create(directory, ORDERS, Instant.now());
  }

  /** A new, empty table that was created at that time. */
  public static LocalTable create(Path directory, Schema schema, Instant createdAt) {
    return create(directory, PartitionSpec.builderFor(schema).build(), Map.of(), createdAt);
  }

  /** The same, with partitions and properties. */
  public static LocalTable create(
      Path directory, PartitionSpec spec, Map<String, String> properties, Instant createdAt) {
    Path root = directory.toAbsolutePath().normalize();
    LocalTableOperations operations = new LocalTableOperations(root);
    operations.setNextCommitTime(createdAt);
    operations.commit(
        null, TableMetadata.newTableMetadata(spec.schema(), spec, root.toString(), properties));
    return new LocalTable(operations);
  }

  /** Opens a table that {@link #create} made. */
  public static LocalTable open(Path directory) {
    LocalTableOperations operations =
        new LocalTableOperations(directory.toAbsolutePath().normalize());
    if (operations.current() == null) {
      throw new IllegalArgumentException(directory + " has no metadata/vN.metadata.json");
    }
    return new LocalTable(operations);
  }

  /** Sets the time of the next commit. Iceberg rejects going back by more than a minute. */
  public LocalTable at(Instant time) {
    operations.setNextCommitTime(time);
    return this;
  }

  /** Adds one file of that many rows. */
  public LocalTable append(long rows) {
    table.newAppend().appendFile(dataFile(rows)).commit();
    return this;
  }

  /** Commits an append of nothing, as an idle streaming job does. */
  public LocalTable commitNothing() {
    table.newAppend().commit();
    return this;
  }

  /** Rewrites all files as one, which changes no row. The table must have some. */
  public LocalTable compact() {
    List<DataFile> files = dataFiles();
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    files.forEach(rewrite::deleteFile);
    rewrite.addFile(dataFile(files.stream().mapToLong(DataFile::recordCount).sum())).commit();
    return this;
  }

  /** Replaces all rows with that many new ones. */
  public LocalTable overwrite(long rows) {
    OverwriteFiles overwrite = table.newOverwrite();
    dataFiles().forEach(overwrite::deleteFile);
    overwrite.addFile(dataFile(rows)).commit();
    return this;
  }

  public LocalTable truncate() {
    DeleteFiles delete = table.newDelete();
    dataFiles().forEach(delete::deleteFile);
    delete.commit();
    return this;
  }

  /** As in {@code updateSchema(schema -> schema.deleteColumn("customer"))}. */
  public LocalTable updateSchema(Consumer<UpdateSchema> change) {
    UpdateSchema update = table.updateSchema();
    change.accept(update);
    update.commit();
    return this;
  }

  public LocalTable setProperties(Map<String, String> properties) {
    UpdateProperties update = table.updateProperties();
    properties.forEach(update::set);
    update.commit();
    return this;
  }

  /** Expires all snapshots but the newest few, and deletes the manifests that only they used. */
  public LocalTable expire(int snapshotsKept) {
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(snapshotsKept).commit();
    return this;
  }

  public String metadataLocation() {
    return requireNonNull(operations.current()).metadataFileLocation();
  }

  /** For other operations: branches, rollbacks, transactions, partition specs. */
  public Table iceberg() {
    return table;
  }

  /** A file to add through {@link #iceberg}. */
  public DataFile dataFile(long rows) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
        .withRecordCount(rows)
        .withFileSizeInBytes(rows * BYTES_PER_ROW)
        .build();
  }

  private List<DataFile> dataFiles() {
    // The iterable closes each manifest when it has been read to its end.
    return StreamSupport.stream(table.newScan().planFiles().spliterator(), false)
        .map(FileScanTask::file)
        .toList();
  }
}
