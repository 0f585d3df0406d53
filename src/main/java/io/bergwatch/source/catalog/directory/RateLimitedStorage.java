package io.bergwatch.source.catalog.directory;

import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.storage.ForwardingStorage;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.util.function.Function;

/** A directory has no catalog server, so its rate limit applies to the remote store. */
record RateLimitedStorage(Storage storage, RequestGate gate) implements ForwardingStorage {
  @Override
  public <T> T forward(String location, Function<Storage, T> request) {
    if (!Locations.scheme(location).equals("file")) {
      gate.pass();
    }
    return request.apply(storage);
  }

  @Override
  public void close() {
    storage.close();
  }
}
