package io.bergwatch.source.delta;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.core.JsonParser;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files of one {@code _delta_log}, as a listing showed them. Each is read at most once. */
final class LogFolder {
  private static final Pattern FILE = Pattern.compile("(00[0-9]{18})\\.(json|crc)");
  private static final Pattern STAGED = Pattern.compile("(00[0-9]{18})\\.[^.]+\\.json");
  private static final String STAGED_FOLDER = "_staged_commits";
  private static final int MOST_VERSIONS_REMEMBERED = 2_000;

  private final Storage storage;
  private final String location;
  private final NavigableMap<Long, Instant> written = new TreeMap<>();
  private final NavigableSet<Long> checksums = new TreeSet<>();
  private final Map<Long, Storage.Entry> staged = new HashMap<>();
  private final Map<Long, Optional<LogCommit>> commits = new HashMap<>();
  private final Map<Long, Optional<TableMetadata>> summaries = new HashMap<>();
  private long listedFrom = Long.MAX_VALUE;

  LogFolder(Storage storage, String location) {
    this.storage = storage;
    this.location = location;
  }

  private static String stem(long version) {
    return String.format(Locale.ROOT, "%020d", version);
  }

  /**
   * One request, which shows both whether that version's file is still there and what follows it.
   */
  void listFrom(long version) {
    listedFrom = Math.min(listedFrom, version);
    for (Storage.Entry entry : storage.listAfter(location, stem(version))) {
      Matcher name = FILE.matcher(entry.name());
      long number = name.matches() && !entry.folder() ? Long.parseLong(name.group(1)) : -1;
      if (number >= 0 && name.group(2).equals("json")) {
        written.put(number, entry.modifiedAt());
      } else if (number >= 0) {
        checksums.add(number);
      }
    }
  }

  /** Lists from the last checkpoint where that hint holds, and else all. */
  void listNewest() {
    String hint = Locations.child(location, "_last_checkpoint");
    long checkpoint =
        optional(() -> JsonFiles.read(storage, hint, LogFolder::readVersion)).orElse(0L);
    listFrom(checkpoint);
    if (written.isEmpty() && checkpoint > 0) {
      listFrom(0);
    }
  }

  private static long readVersion(JsonParser parser) throws IOException {
    long[] version = {0};
    parser.nextToken();
    JsonFiles.eachField(
        parser,
        name -> version[0] = name.equals("version") ? JsonFiles.number(parser, 0) : version[0]);
    return Math.max(0, version[0]);
  }

  /** A catalog that manages commits ratifies them here, before they are copied into the log. */
  void listStagedAfter(long version) {
    for (Storage.Entry entry :
        storage.listAfter(Locations.child(location, STAGED_FOLDER), stem(version + 1))) {
      Matcher name = STAGED.matcher(entry.name());
      if (name.matches()) {
        // Attempts that lost a version are tried again under a later one, and so the first has won.
        staged.merge(
            Long.parseLong(name.group(1)),
            entry,
            BinaryOperator.minBy(comparing(Storage.Entry::modifiedAt)));
      }
    }
  }

  /** The greatest version that was listed, or -1. */
  long head() {
    return written.isEmpty() ? -1 : written.lastKey();
  }

  @Nullable Instant writtenAt(long version) {
    return written.get(version);
  }

  /** Empty when the commit was cleaned up or is damaged. The head must be whole. */
  Optional<LogCommit> commit(long version) {
    if (commits.size() > MOST_VERSIONS_REMEMBERED) {
      commits.clear();
    }
    return commits.computeIfAbsent(version, this::readCommit);
  }

  private Optional<LogCommit> readCommit(long version) {
    Storage.Entry unpublished = written.containsKey(version) ? null : staged.get(version);
    if (unpublished == null && version >= listedFrom && !written.containsKey(version)) {
      return Optional.empty();
    }
    String name =
        unpublished == null ? stem(version) + ".json" : STAGED_FOLDER + "/" + unpublished.name();
    String file = Locations.child(location, name);
    Supplier<LogCommit> read =
        () ->
            new ActionParser(storage, location, name)
                .commit(version, () -> modifiedAt(version, file));
    return version == head() ? Optional.of(read.get()) : optional(read);
  }

  private Instant modifiedAt(long version, String file) {
    return Optional.ofNullable(written.get(version))
        .or(() -> storage.stat(file).map(Storage.Entry::modifiedAt))
        .orElseThrow(
            () -> new ReadException(Reason.NOT_FOUND, file + " was removed while it was read."));
  }

  /** What {@code N.crc} says of the table at that version. */
  Optional<TableMetadata> checksum(long version) {
    if (version >= listedFrom && !checksums.contains(version)) {
      return Optional.empty();
    }
    return summaries.computeIfAbsent(
        version,
        key ->
            optional(() -> new ActionParser(storage, location, stem(key) + ".crc").metadata(key))
                .flatMap(metadata -> metadata));
  }

  boolean listsChecksum(long version) {
    return checksums.contains(version);
  }

  /** The schema in that file of the log, as Delta spells it. */
  Optional<String> schemaIn(String name) {
    return optional(() -> new ActionParser(storage, location, name).schema())
        .flatMap(schema -> schema);
  }

  private static <T> Optional<T> optional(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (ReadException e) {
      if (e.problem().code() == Reason.NOT_FOUND || e.problem().code() == Reason.CORRUPT) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
