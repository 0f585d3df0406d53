package io.bergwatch.source.delta;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.source.parquet.ParquetReader;
import io.bergwatch.source.storage.Failures;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Storage;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;

/**
 * The {@code metaData} action of a Parquet checkpoint. The rest of the file, which can be
 * gigabytes, is not fetched.
 */
record Checkpoint(String tableId, String schema, boolean uniformEnabled) {
  private static final String ACTION = "metaData";

  /** Empty for a part of a checkpoint that holds other actions. */
  static Optional<Checkpoint> read(Storage storage, String location) {
    long size = storage.stat(location).orElseThrow(() -> Failures.notFound(location)).size();
    try {
      ParquetReader file =
          new ParquetReader((offset, length) -> storage.readRange(location, offset, length), size);
      GroupType action = file.schema().getType(ACTION).asGroupType();
      MessageType wanted =
          new MessageType(
              "checkpoint",
              action.withNewFields(
                  action.getType("id"),
                  action.getType("schemaString"),
                  action.getType("configuration")));
      return file.rowGroups().stream()
          .filter(Checkpoint::mayHoldMetadata)
          .flatMap(
              rowGroup -> {
                RecordReader<Group> rows =
                    new ColumnIOFactory()
                        .getColumnIO(wanted)
                        .getRecordReader(file.pagesOf(rowGroup), new GroupRecordConverter(wanted));
                return Stream.generate(rows::read).limit(rowGroup.getRowCount());
              })
          .filter(
              row ->
                  row.getFieldRepetitionCount(ACTION) > 0
                      && row.getGroup(ACTION, 0).getFieldRepetitionCount("id") > 0)
          .findFirst()
          .map(row -> of(row.getGroup(ACTION, 0)));
    } catch (ReadException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw JsonFiles.corrupt(location, "is no checkpoint that can be read");
    }
  }

  private static boolean mayHoldMetadata(BlockMetaData rowGroup) {
    return rowGroup.getColumns().stream()
        .filter(column -> column.getPath().toDotString().equals(ACTION + ".id"))
        .anyMatch(id -> id.getStatistics().getNumNulls() < id.getValueCount());
  }

  private static Checkpoint of(Group action) {
    boolean uniform =
        children(action, action.getType().getFieldIndex("configuration"))
            .flatMap(map -> children(map, 0))
            .anyMatch(
                entry ->
                    entry.getFieldRepetitionCount(1) > 0
                        && DeltaMetadata.enablesUniform(
                            entry.getString(0, 0), entry.getString(1, 0)));
    return new Checkpoint(action.getString("id", 0), action.getString("schemaString", 0), uniform);
  }

  private static Stream<Group> children(Group parent, int field) {
    return IntStream.range(0, parent.getFieldRepetitionCount(field))
        .mapToObj(index -> parent.getGroup(field, index));
  }
}
