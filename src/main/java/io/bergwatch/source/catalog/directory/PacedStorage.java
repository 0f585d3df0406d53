package io.bergwatch.source.catalog.directory;

import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** For a directory the store is the catalog, so each request to a remote one waits for its turn. */
record PacedStorage(Storage storage, RequestGate gate) implements Storage {
  @Override
  public InputStream open(String location) {
    return inTurn(location).open(location);
  }

  @Override
  public Optional<Entry> stat(String location) {
    return inTurn(location).stat(location);
  }

  @Override
  public List<Entry> list(String folder) {
    return inTurn(folder).list(folder);
  }

  @Override
  public List<Entry> listAfter(String folder, String name) {
    return inTurn(folder).listAfter(folder, name);
  }

  private Storage inTurn(String location) {
    if (!Locations.scheme(location).equals("file")) {
      gate.pass();
    }
    return storage;
  }

  @Override
  public void close() {
    storage.close();
  }
}
