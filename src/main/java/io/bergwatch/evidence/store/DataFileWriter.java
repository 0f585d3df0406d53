package io.bergwatch.evidence.store;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;

/**
 * Writes one Parquet file of a table. Iceberg's {@code Parquet.writeData} joins the same parts, but
 * needs Hadoop.
 */
final class DataFileWriter {
  private static final long ROW_GROUP_BYTES = 8 << 20;
  private static final ParquetProperties PROPERTIES = ParquetProperties.builder().build();

  private final MessageType type;
  private final ParquetFileWriter file;
  private final ParquetValueWriter<Record> values;
  private ColumnChunkPageWriteStore pages;
  private ColumnWriteStore columns;
  private long rowsInGroup;

  /** {@code rows} passes the file's rows, at least one, to the consumer that it is given. */
  static DataFile write(Table table, StructLike partition, Consumer<Consumer<Record>> rows) {
    String location =
        table
            .locationProvider()
            .newDataLocation(table.spec(), partition, UUID.randomUUID() + ".parquet");
    try (org.apache.iceberg.io.PositionOutputStream stream =
        table.io().newOutputFile(location).createOrOverwrite()) {
      DataFileWriter writer = new DataFileWriter(table, new Output(stream));
      rows.accept(writer::write);
      writer.endRowGroup();
      writer.file.end(Map.of());
      return DataFiles.builder(table.spec())
          .withPath(location)
          .withFormat(FileFormat.PARQUET)
          .withPartition(partition)
          .withFileSizeInBytes(stream.storedLength())
          .withSplitOffsets(ParquetUtil.getSplitOffsets(writer.file.getFooter()))
          .withMetrics(
              ParquetUtil.footerMetrics(
                  writer.file.getFooter(), writer.values.metrics(), MetricsConfig.forTable(table)))
          .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DataFileWriter(Table table, OutputFile output) throws IOException {
    type = ParquetSchemaUtil.convert(table.schema(), "table");
    file =
        new ParquetFileWriter(
            output,
            type,
            ParquetFileWriter.Mode.CREATE,
            ROW_GROUP_BYTES,
            0,
            PROPERTIES.getColumnIndexTruncateLength(),
            PROPERTIES.getStatisticsTruncateLength(),
            true);
    values = InternalWriter.createWriter(table.schema(), type);
    file.start();
    startRowGroup();
  }

  private void startRowGroup() {
    pages =
        new ColumnChunkPageWriteStore(
            new ZstdPages(),
            type,
            PROPERTIES.getAllocator(),
            PROPERTIES.getColumnIndexTruncateLength());
    columns = PROPERTIES.newColumnWriteStore(type, pages, pages);
    values.setColumnStore(columns);
    rowsInGroup = 0;
  }

  private void write(Record row) {
    values.write(0, row);
    columns.endRecord();
    if (++rowsInGroup % 1_000 == 0 && columns.getBufferedSize() > ROW_GROUP_BYTES) {
      Uncheck.run(this::endRowGroup);
      startRowGroup();
    }
  }

  private void endRowGroup() throws IOException {
    if (rowsInGroup > 0) {
      file.startBlock(rowsInGroup);
      columns.flush();
      pages.flushToFileWriter(file);
      file.endBlock();
    }
    columns.close();
    pages.close();
  }

  private static final class ZstdPages implements BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      ByteArrayOutputStream plain = new ByteArrayOutputStream();
      page.writeAllTo(plain);
      return BytesInput.from(Zstd.compress(plain.toByteArray()));
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.ZSTD;
    }

    @Override
    public void release() {}
  }

  /** Iceberg's stream, as Parquet's file. */
  private record Output(org.apache.iceberg.io.PositionOutputStream stream) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      return new DelegatingPositionOutputStream(stream) {
        @Override
        public long getPos() throws IOException {
          return stream.getPos();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
