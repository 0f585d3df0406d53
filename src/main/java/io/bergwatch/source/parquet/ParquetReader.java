package io.bergwatch.source.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.github.luben.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.SnappyInputStream;

/**
 * Finds the pages of a Parquet file, for Parquet's column readers to decode. {@code
 * ParquetFileReader} does the same, but its options cannot be built without Hadoop. Only the
 * columns that are asked for are fetched.
 */
public final class ParquetReader {
  /** Fetches a part of the file. */
  @FunctionalInterface
  public interface Source {
    byte[] read(long offset, int length) throws IOException;
  }

  /** For a footer, a column of a row group, or an inflated page. */
  private static final int MAX_BYTES = 64 << 20;

  private static final int TRAILER_BYTES = 8;
  private static final ParquetMetadataConverter CONVERTER = new ParquetMetadataConverter();

  private final Source source;
  private final ParquetMetadata footer;

  public ParquetReader(Source source, long length) throws IOException {
    this.source = source;
    byte[] trailer = fetch(length - TRAILER_BYTES, TRAILER_BYTES);
    if (!new String(trailer, UTF_8).endsWith("PAR1")) {
      throw new IOException("it is no Parquet file, or is encrypted or cut short");
    }
    int size = ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt();
    footer =
        CONVERTER.fromParquetMetadata(
            Util.readFileMetaData(
                new ByteArrayInputStream(fetch(length - TRAILER_BYTES - size, size)), MAX_BYTES));
  }

  public MessageType schema() {
    return footer.getFileMetaData().getSchema();
  }

  public List<BlockMetaData> rowGroups() {
    return footer.getBlocks();
  }

  public PageReadStore pagesOf(BlockMetaData rowGroup) {
    Map<ColumnPath, ColumnChunkMetaData> chunks =
        rowGroup.getColumns().stream().collect(toMap(ColumnChunkMetaData::getPath, chunk -> chunk));
    return new PageReadStore() {
      @Override
      public PageReader getPageReader(ColumnDescriptor column) {
        return Uncheck.get(
            () -> new ColumnPages(requireNonNull(chunks.get(ColumnPath.get(column.getPath())))));
      }

      @Override
      public long getRowCount() {
        return rowGroup.getRowCount();
      }
    };
  }

  private byte[] fetch(long offset, long length) throws IOException {
    if (offset < 0 || length < 0 || length > MAX_BYTES) {
      throw new IOException("it is damaged, or has a column of over 64 MiB in one row group");
    }
    return source.read(offset, (int) length);
  }

  /** The pages of one column in one row group. Each is inflated when it is asked for. */
  private final class ColumnPages implements PageReader {
    private final ColumnChunkMetaData chunk;
    private final InputStream bytes;
    private @Nullable DictionaryPage dictionary;

    ColumnPages(ColumnChunkMetaData chunk) throws IOException {
      this.chunk = chunk;
      bytes = new ByteArrayInputStream(fetch(chunk.getStartingPos(), chunk.getTotalSize()));
      PageHeader first = Util.readPageHeader(bytes);
      if (first.isSetDictionary_page_header()) {
        dictionary =
            new DictionaryPage(
                inflate(chunk.getCodec(), first.compressed_page_size, first.uncompressed_page_size),
                first.dictionary_page_header.num_values,
                CONVERTER.getEncoding(first.dictionary_page_header.encoding));
      } else {
        bytes.reset();
      }
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
      return dictionary;
    }

    @Override
    public long getTotalValueCount() {
      return chunk.getValueCount();
    }

    @Override
    public @Nullable DataPage readPage() {
      return Uncheck.get(bytes::available) == 0
          ? null
          : Uncheck.get(() -> dataPage(Util.readPageHeader(bytes)));
    }

    private DataPage dataPage(PageHeader header) throws IOException {
      int size = header.uncompressed_page_size;
      if (header.isSetData_page_header()) {
        DataPageHeader page = header.data_page_header;
        return new DataPageV1(
            inflate(chunk.getCodec(), header.compressed_page_size, size),
            page.num_values,
            size,
            null,
            CONVERTER.getEncoding(page.repetition_level_encoding),
            CONVERTER.getEncoding(page.definition_level_encoding),
            CONVERTER.getEncoding(page.encoding));
      }
      DataPageHeaderV2 page = header.data_page_header_v2;
      int levels = page.repetition_levels_byte_length + page.definition_levels_byte_length;
      return DataPageV2.uncompressed(
          page.num_rows,
          page.num_nulls,
          page.num_values,
          BytesInput.from(bytes.readNBytes(page.repetition_levels_byte_length)),
          BytesInput.from(bytes.readNBytes(page.definition_levels_byte_length)),
          CONVERTER.getEncoding(page.encoding),
          inflate(
              page.is_compressed ? chunk.getCodec() : CompressionCodecName.UNCOMPRESSED,
              header.compressed_page_size - levels,
              size - levels),
          null);
    }

    private BytesInput inflate(CompressionCodecName codec, int storedSize, int size)
        throws IOException {
      InputStream stored = new ByteArrayInputStream(bytes.readNBytes(storedSize));
      if (size > MAX_BYTES) {
        throw new IOException("it has a page of over 64 MiB");
      }
      try (InputStream page =
          switch (size == 0 ? CompressionCodecName.UNCOMPRESSED : codec) {
            case UNCOMPRESSED -> stored;
            case SNAPPY -> new SnappyInputStream(stored);
            case GZIP -> new GZIPInputStream(stored);
            case ZSTD -> new ZstdInputStream(stored);
            default -> throw new IOException("its codec " + codec + " is not supported");
          }) {
        return BytesInput.from(page.readNBytes(size));
      }
    }
  }
}
