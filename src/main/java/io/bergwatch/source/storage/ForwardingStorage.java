package io.bergwatch.source.storage;

import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Sends each request to another storage, which may depend on the location. */
public interface ForwardingStorage extends Storage {
  <T> T forward(String location, Function<Storage, T> request);

  @Override
  default InputStream open(String location) {
    return forward(location, storage -> storage.open(location));
  }

  @Override
  default Optional<Entry> stat(String location) {
    return forward(location, storage -> storage.stat(location));
  }

  @Override
  default List<Entry> listAfter(String folder, String name) {
    return forward(folder, storage -> storage.listAfter(folder, name));
  }

  @Override
  default byte[] readRange(String location, long offset, int length) {
    return forward(location, storage -> storage.readRange(location, offset, length));
  }
}
