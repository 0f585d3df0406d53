package io.bergwatch.source.delta;

import com.fasterxml.jackson.core.JsonParser;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The listed files of one {@code _delta_log}. Each is read at most once. */
final class LogFolder {
  private static final Pattern FILE = Pattern.compile("(00[0-9]{18})\\.(json|crc)");
  private static final Pattern CHECKPOINT =
      Pattern.compile("(00[0-9]{18})\\.checkpoint(\\..+)?\\.(parquet|json)");
  private static final Pattern STAGED = Pattern.compile("(00[0-9]{18})\\.[^.]+\\.json");
  private static final String STAGED_FOLDER = "_staged_commits";
  private static final int MAX_CHECKPOINT_PARTS = 100;
  private static final int MAX_CACHED_COMMITS = 2_000;

  private final Storage storage;
  private final String location;
  private final NavigableMap<Long, Instant> commitFileTimes = new TreeMap<>();
  private final NavigableSet<Long> checksums = new TreeSet<>();
  private final NavigableMap<Long, NavigableSet<String>> checkpoints = new TreeMap<>();
  private final Map<Long, Optional<DeltaMetadata>> checkpointMetadata = new HashMap<>();
  private final Map<Long, String> staged = new HashMap<>();
  private final Map<Long, String> namedByCatalog;
  private final Map<Long, Optional<LogCommit>> commits = new HashMap<>();
  private final Map<Long, Optional<DeltaMetadata>> checksumMetadata = new HashMap<>();
  private long listedFrom = Long.MAX_VALUE;

  LogFolder(Storage storage, String location, Map<Long, String> namedByCatalog) {
    this.namedByCatalog = namedByCatalog;
    this.storage = storage;
    this.location = location;
  }

  private static String baseName(long version) {
    return String.format(Locale.ROOT, "%020d", version);
  }

  /** One request shows whether that version's file still exists, and which files follow it. */
  void listFrom(long version) {
    listedFrom = Math.min(listedFrom, version);
    for (Storage.Entry entry : storage.listAfter(location, baseName(version))) {
      Matcher name = FILE.matcher(entry.name());
      long number = name.matches() && !entry.folder() ? Long.parseLong(name.group(1)) : -1;
      if (number >= 0 && name.group(2).equals("json")) {
        commitFileTimes.put(number, entry.modifiedAt());
      } else if (number >= 0) {
        checksums.add(number);
      } else if (CHECKPOINT.matcher(entry.name()).matches()) {
        checkpoints
            .computeIfAbsent(
                Long.parseLong(entry.name().substring(0, 20)), first -> new TreeSet<>())
            .add(entry.name());
      }
    }
  }

  /** Lists from the last checkpoint, or everything if {@code _last_checkpoint} is wrong. */
  void listNewest() {
    String hint = Locations.child(location, "_last_checkpoint");
    long checkpoint =
        ifReadable(() -> JsonFiles.read(storage, hint, LogFolder::readVersion)).orElse(0L);
    listFrom(checkpoint);
    if (commitFileTimes.isEmpty() && checkpoint > 0) {
      listFrom(0);
    }
  }

  private static Optional<Long> readVersion(JsonParser parser) throws IOException {
    long[] version = {0};
    parser.nextToken();
    JsonFiles.eachField(
        parser,
        name -> version[0] = name.equals("version") ? JsonFiles.number(parser, 0) : version[0]);
    return Optional.of(Math.max(0, version[0]));
  }

  /**
   * A catalog that manages commits stages them here before they are copied into the log. Abandoned
   * attempts stay too, so of several files for one version only the catalog can name the right one.
   */
  void listStagedAfter(long version) {
    Map<Long, List<String>> attempts = new HashMap<>();
    for (Storage.Entry entry :
        storage.listAfter(Locations.child(location, STAGED_FOLDER), baseName(version + 1))) {
      Matcher name = STAGED.matcher(entry.name());
      if (name.matches()) {
        attempts
            .computeIfAbsent(Long.parseLong(name.group(1)), any -> new ArrayList<>())
            .add(entry.name());
      }
    }
    attempts.forEach(
        (number, files) -> {
          String accepted =
              namedByCatalog.getOrDefault(number, files.size() == 1 ? files.get(0) : "");
          if (files.contains(accepted)) {
            staged.put(number, accepted);
          }
        });
  }

  /** The greatest version that was listed, or -1. */
  long head() {
    return commitFileTimes.isEmpty() ? -1 : commitFileTimes.lastKey();
  }

  @Nullable Instant writtenAt(long version) {
    return commitFileTimes.get(version);
  }

  /** Empty if the commit was cleaned up or is damaged. For the head, that is an error. */
  Optional<LogCommit> commit(long version) {
    if (commits.size() > MAX_CACHED_COMMITS) {
      commits.clear();
    }
    return commits.computeIfAbsent(version, this::readCommit);
  }

  private Optional<LogCommit> readCommit(long version) {
    String unpublished = commitFileTimes.containsKey(version) ? null : staged.get(version);
    if (unpublished == null && version >= listedFrom && !commitFileTimes.containsKey(version)) {
      return Optional.empty();
    }
    String name =
        unpublished == null ? baseName(version) + ".json" : STAGED_FOLDER + "/" + unpublished;
    String file = Locations.child(location, name);
    ActionParser parser = new ActionParser(storage, location, name);
    Supplier<Optional<LogCommit>> read =
        () -> Optional.of(parser.commit(version, () -> modifiedAt(version, file)));
    return version == head() ? read.get() : ifReadable(read);
  }

  private Instant modifiedAt(long version, String file) {
    return Optional.ofNullable(commitFileTimes.get(version))
        .or(() -> storage.stat(file).map(Storage.Entry::modifiedAt))
        .orElseThrow(
            () -> new ReadException(Reason.NOT_FOUND, file + " was removed while it was read."));
  }

  /** The table's metadata at that version, from {@code N.crc}. */
  Optional<DeltaMetadata> checksum(long version) {
    if (version >= listedFrom && !checksums.contains(version)) {
      return Optional.empty();
    }
    ActionParser parser = new ActionParser(storage, location, baseName(version) + ".crc");
    return checksumMetadata.computeIfAbsent(version, key -> ifReadable(() -> parser.metadata(key)));
  }

  /**
   * The table's metadata at that version, if a checkpoint of it was listed. It is in one of the
   * checkpoint's parts.
   */
  Optional<DeltaMetadata> checkpoint(long version) {
    return checkpointMetadata.computeIfAbsent(
        version,
        unread ->
            checkpoints.getOrDefault(version, Collections.emptyNavigableSet()).stream()
                .limit(MAX_CHECKPOINT_PARTS)
                .flatMap(
                    name ->
                        ifReadable(
                            () -> new ActionParser(storage, location, name).metadata(version))
                            .stream())
                .findFirst());
  }

  /** Whether a search back from that version meets a listed checkpoint within so many commits. */
  boolean hasCheckpointWithin(long commits, long version) {
    return !checkpoints.subMap(version - commits, version + 1).isEmpty();
  }

  boolean listsChecksum(long version) {
    return checksums.contains(version);
  }

  /** The schema in that log file, in Delta's JSON format. */
  Optional<String> schemaIn(String name) {
    return ifReadable(new ActionParser(storage, location, name)::schema);
  }

  private static <T> Optional<T> ifReadable(Supplier<Optional<T>> read) {
    try {
      return read.get();
    } catch (ReadException e) {
      if (e.problem().code() == Reason.NOT_FOUND || e.problem().code() == Reason.CORRUPT) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
