package io.bergwatch.source.storage;

import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The one seam through which files are read; it has no way to write. Implementations are safe for
 * concurrent use, and fail with a {@link ReadException} that names the location.
 */
public interface Storage extends AutoCloseable {

  /** A file, or a folder, directly inside a folder. A folder's size and time mean nothing. */
  record Entry(String name, boolean folder, long size, Instant modifiedAt) {}

  /** The file's content. A missing file is {@link Reason#NOT_FOUND}. */
  InputStream open(String location);

  /** The file, if it is one and exists. */
  Optional<Entry> stat(String location);

  /** What a folder holds directly, in any order. A missing folder is an empty one. */
  List<Entry> list(String folder);

  /** Like {@link #list}, but only names that sort after the given one. */
  default List<Entry> listAfter(String folder, String name) {
    return list(folder).stream().filter(entry -> entry.name().compareTo(name) > 0).toList();
  }

  @Override
  default void close() {}
}
