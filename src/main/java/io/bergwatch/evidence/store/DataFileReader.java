package io.bergwatch.evidence.store;

import io.bergwatch.source.parquet.ParquetReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;

/**
 * Reads one Parquet file of a table. Columns are found by field id, and one that the file lacks is
 * null.
 */
final class DataFileReader {
  /** A file of up to this size is fetched whole, in one request. */
  private static final int SMALL_FILE_BYTES = 1 << 20;

  private DataFileReader() {}

  /** The next row reuses the record. */
  static void read(FileIO io, DataFile file, Schema projection, Consumer<Record> rows) {
    long size = file.fileSizeInBytes();
    try (SeekableInputStream stream = io.newInputFile(file.location(), size).newStream()) {
      byte[] whole = size <= SMALL_FILE_BYTES ? stream.readAllBytes() : null;
      ParquetReader parquet =
          new ParquetReader(
              (offset, length) -> {
                if (whole != null) {
                  return Arrays.copyOfRange(whole, (int) offset, (int) offset + length);
                }
                stream.seek(offset);
                return stream.readNBytes(length);
              },
              size);
      ParquetValueReader<Record> values = InternalReader.create(projection, parquet.schema());
      Record reused = null;
      for (BlockMetaData rowGroup : parquet.rowGroups()) {
        values.setPageSource(parquet.pagesOf(rowGroup));
        for (long row = 0; row < rowGroup.getRowCount(); row++) {
          reused = values.read(reused);
          rows.accept(reused);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file.location() + ": " + e.getMessage(), e);
    }
  }
}
