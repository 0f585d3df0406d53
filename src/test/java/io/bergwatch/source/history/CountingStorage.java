package io.bergwatch.source.history;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.storage.LocalStorage;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The local disk. It records each request, and can simulate an outage. */
public final class CountingStorage implements Storage {
  private final Storage disk = new LocalStorage();
  private final List<String> requests = new ArrayList<>();
  private String failingPart = "\0";
  private Reason failure = Reason.TIMEOUT;

  /** Called before each file is opened, so that a test can make that slow. */
  public volatile Consumer<String> beforeOpen = location -> {};

  /** Makes each request fail whose location contains that text. */
  public void fail(String part, Reason reason) {
    failingPart = part;
    failure = reason;
  }

  public void recover() {
    failingPart = "\0";
  }

  /** The requests since the last call, as in {@code open v3.metadata.json}. */
  public synchronized List<String> takeRequests() {
    List<String> taken = List.copyOf(requests);
    requests.clear();
    return taken;
  }

  private synchronized Storage record(String verb, String location) {
    requests.add(verb + " " + Locations.name(location));
    if (location.contains(failingPart)) {
      throw new ReadException(failure, "Cannot reach " + location);
    }
    return disk;
  }

  @Override
  public InputStream open(String location) {
    beforeOpen.accept(location);
    return record("open", location).open(location);
  }

  @Override
  public Optional<Entry> stat(String location) {
    return record("stat", location).stat(location);
  }

  @Override
  public List<Entry> list(String folder) {
    return record("list", folder).list(folder);
  }

  @Override
  public List<Entry> listAfter(String folder, String name) {
    return record("list", folder).listAfter(folder, name);
  }
}
