package io.bergwatch.source.storage;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * All file access goes through this read-only interface. Implementations are thread-safe, and fail
 * with a {@link ReadException} that names the location.
 */
public interface Storage extends AutoCloseable {
  /** A file or a subfolder. The size and time of a folder are meaningless. */
  record Entry(String name, boolean folder, long size, Instant modifiedAt) {}

  /** The file's content. A missing file is {@link Reason#NOT_FOUND}. */
  InputStream open(String location);

  /** A part of the file's content. */
  default byte[] readRange(String location, long offset, int length) {
    try (InputStream in = open(location)) {
      in.skipNBytes(offset);
      return in.readNBytes(length);
    } catch (IOException e) {
      throw Failures.noResponse("read " + location, e);
    }
  }

  /** Empty if the location does not exist or is a folder. */
  Optional<Entry> stat(String location);

  /** The direct children of a folder, in any order. Empty if the folder does not exist. */
  default List<Entry> list(String folder) {
    return listAfter(folder, "");
  }

  /** Like {@link #list}, but only names that sort after the given one. */
  List<Entry> listAfter(String folder, String name);

  @Override
  default void close() {}
}
