package io.bergwatch.fuzz;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Files in a map, so that no path in a fuzzed file can lead anywhere. */
record MemoryStorage(Map<String, byte[]> files) implements Storage {
  @Override
  public InputStream open(String location) {
    if (!files.containsKey(location)) {
      throw new ReadException(Reason.NOT_FOUND, location + " does not exist.");
    }
    return new ByteArrayInputStream(files.get(location));
  }

  @Override
  public Optional<Entry> stat(String location) {
    return Optional.ofNullable(files.get(location))
        .map(content -> new Entry(Locations.name(location), false, content.length, Instant.EPOCH));
  }

  @Override
  public List<Entry> listAfter(String folder, String name) {
    return files.keySet().stream()
        .filter(file -> Locations.parent(file).equals(folder))
        .flatMap(file -> stat(file).stream())
        .filter(entry -> entry.name().compareTo(name) > 0)
        .toList();
  }
}
