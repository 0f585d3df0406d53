package io.bergwatch.source.iceberg;

import static io.bergwatch.source.storage.JsonFiles.eachElement;
import static io.bergwatch.source.storage.JsonFiles.eachField;
import static java.util.Comparator.comparingLong;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.bergwatch.model.table.Limits;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.support.text.Text;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Reads the fields of table metadata that concern snapshots. */
final class SnapshotParser {
  private static final int MOST_MANIFEST_LISTS = 1_000;
  private static final int MOST_BRANCHES = 10_000;
  private static final int MOST_LABELS = 1_000;
  private static final long NO_TIME = Long.MIN_VALUE;

  private record Doubt(long millis, long snapshotId, String manifestList) {}

  /** The fields of a snapshot, a log entry or a ref, which have their keys in common. */
  private static final class Entry {
    final Summary summary = new Summary();
    long id = Snapshot.NONE;
    long parentId = Snapshot.NONE;
    long millis = NO_TIME;
    int schemaId = Snapshot.NONE;
    @Nullable String manifestList;
    boolean tag;
  }

  private final JsonParser parser;
  private final String location;
  private final List<Snapshot> snapshots = new ArrayList<>();
  private final Deque<Snapshots.Move> log = new ArrayDeque<>();
  private final Map<String, Long> branches = new HashMap<>();
  private final Map<String, String> labels = new HashMap<>();
  private final Queue<Doubt> doubts = new PriorityQueue<>(comparingLong(Doubt::millis));
  private long currentId = Snapshot.NONE;
  private long lastSequenceNumber = Snapshot.NONE;

  SnapshotParser(JsonParser parser, String location) {
    this.parser = parser;
    this.location = location;
  }

  void readField(String name) throws IOException {
    switch (name) {
      case "snapshots" -> eachElement(parser, this::readSnapshot);
      case "snapshot-log" -> eachElement(parser, this::readMove);
      case "refs" -> eachField(parser, this::readRef);
      case "current-snapshot-id" -> currentId = readId();
      case "last-sequence-number" -> lastSequenceNumber = JsonFiles.number(parser, Snapshot.NONE);
      default -> {}
    }
  }

  Snapshots result() {
    if (currentId != Snapshot.NONE) {
      branches.put(Snapshots.MAIN, currentId);
    }
    Map<Long, String> manifestLists = new HashMap<>();
    doubts.forEach(doubt -> manifestLists.put(doubt.snapshotId(), doubt.manifestList()));
    Snapshots result =
        new Snapshots(
            snapshots,
            List.copyOf(log),
            branches,
            manifestLists,
            lastSequenceNumber == snapshots.size());
    long head = branches.getOrDefault(Snapshots.MAIN, (long) Snapshot.NONE);
    if (head != Snapshot.NONE && result.find(head) == null) {
      throw JsonFiles.corrupt(location, "does not hold its current snapshot, " + head);
    }
    return result;
  }

  private void readSnapshot() throws IOException {
    Entry entry = readEntry();
    if (entry.id == Snapshot.NONE || entry.millis == NO_TIME) {
      throw JsonFiles.corrupt(location, "has a snapshot without a snapshot-id or a timestamp-ms");
    }
    if (snapshots.size() == Limits.SNAPSHOTS) {
      throw Limits.exceeded(
          location, Text.count(Limits.SNAPSHOTS, "snapshot"), "Expire old snapshots.");
    }
    Summary summary = entry.summary;
    Snapshot snapshot =
        new Snapshot(
            entry.id,
            entry.parentId,
            entry.millis,
            entry.schemaId,
            label(summary.operation),
            label(summary.engine()),
            summary.counters(),
            summary.addedRecords,
            summary.deletedRecords,
            summary.positionDeletes(),
            summary.totalRecords,
            summary.totalDataFiles,
            summary.totalDeleteFiles,
            summary.totalBytes);
    snapshots.add(snapshot);
    if (snapshot.isInDoubt() && entry.manifestList != null) {
      doubts.add(new Doubt(entry.millis, entry.id, Text.clip(entry.manifestList, 2_048)));
    }
    if (doubts.size() > MOST_MANIFEST_LISTS) {
      doubts.remove();
    }
  }

  private void readMove() throws IOException {
    Entry entry = readEntry();
    if (entry.id != Snapshot.NONE && entry.millis != NO_TIME) {
      log.add(new Snapshots.Move(entry.millis, entry.id));
    }
    if (log.size() > Limits.SNAPSHOTS) {
      log.removeFirst();
    }
  }

  private void readRef(String name) throws IOException {
    Entry entry = readEntry();
    if (!entry.tag && name.length() <= 1_000) {
      branches.put(name, entry.id);
    }
    if (branches.size() > MOST_BRANCHES) {
      throw Limits.exceeded(location, "10,000 branches", "Drop those that are no longer used.");
    }
  }

  private Entry readEntry() throws IOException {
    Entry entry = new Entry();
    eachField(
        parser,
        name -> {
          switch (name) {
            case "snapshot-id" -> entry.id = readId();
            case "parent-snapshot-id" -> entry.parentId = readId();
            case "timestamp-ms" -> entry.millis = readTime();
            case "schema-id" -> entry.schemaId = (int) JsonFiles.number(parser, Snapshot.NONE);
            case "manifest-list" -> entry.manifestList = JsonFiles.text(parser);
            case "type" -> entry.tag = "tag".equals(JsonFiles.text(parser));
            case "summary" -> eachField(parser, key -> entry.summary.read(key, parser));
            default -> {}
          }
        });
    return entry;
  }

  private long readTime() throws IOException {
    long millis = JsonFiles.number(parser, NO_TIME);
    return millis == NO_TIME ? NO_TIME : JsonFiles.time(millis).toEpochMilli();
  }

  /** An id that cannot be read must not pass for none: the table would seem empty. */
  private long readId() throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NULL)) {
      return Snapshot.NONE;
    }
    try {
      return Long.parseLong(parser.getText());
    } catch (NumberFormatException e) {
      throw JsonFiles.corrupt(location, "has a snapshot id that is no whole number of 64 bits");
    }
  }

  /** One copy of each text that many snapshots share. */
  private @Nullable String label(@Nullable String text) {
    if (text == null) {
      return null;
    }
    String label = Text.clip(text, 60);
    boolean room = labels.size() < MOST_LABELS || label.equals("replace");
    return room ? labels.computeIfAbsent(label, same -> same) : labels.get(label);
  }
}
