package io.bergwatch.evidence.store;

import io.bergwatch.support.json.Json;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * How far Kafka has been written to a table. It is kept in the snapshot that holds the rows.
 *
 * @param offsets the next to read in each partition, for each installation that has written the
 *     table
 * @param through up to when the rows are complete; null before the first
 */
public record Position(Map<String, Map<Integer, Long>> offsets, @Nullable Instant through) {
  public static final Position START = new Position(Map.of(), null);

  static final String KEY = "bergwatch.position";

  public Map<Integer, Long> offsetsOf(String installation) {
    return offsets.getOrDefault(installation, Map.of());
  }

  public Position advanced(String installation, Map<Integer, Long> next, @Nullable Instant time) {
    Map<String, Map<Integer, Long>> all = new TreeMap<>(offsets);
    all.put(installation, new TreeMap<>(next));
    return new Position(all, time);
  }

  /** The newest in the ancestry. The snapshots of compaction, and of other programs, have none. */
  static Optional<Position> in(Iterable<Snapshot> ancestry) {
    return StreamSupport.stream(ancestry.spliterator(), false)
        .flatMap(snapshot -> Stream.ofNullable(snapshot.summary().get(KEY)))
        .findFirst()
        .map(Position::parse);
  }

  static Position parse(String json) {
    return Uncheck.get(() -> Json.MAPPER.readValue(json, Position.class));
  }
}
