package io.bergwatch.pipeline.topology;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Gives the stores of all partitions one budget of native memory, not about 100 MB each. */
public final class BoundedRocksDb implements RocksDBConfigSetter {
  private static final long BUDGET = 64 << 20;
  private static final Cache CACHE = new LRUCache(BUDGET);
  private static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(BUDGET / 2, CACHE);

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    BlockBasedTableConfig tables = (BlockBasedTableConfig) options.tableFormatConfig();
    tables.setBlockCache(CACHE).setCacheIndexAndFilterBlocks(true).setBlockSize(16 << 10);
    options
        .setTableFormatConfig(tables)
        .setWriteBufferManager(WRITE_BUFFERS)
        .setWriteBufferSize(4 << 20)
        .setCompressionType(CompressionType.LZ4_COMPRESSION)
        .setKeepLogFileNum(2);
  }

  /** The cache is shared, and lasts as long as the process. */
  @Override
  public void close(String store, Options options) {}
}
