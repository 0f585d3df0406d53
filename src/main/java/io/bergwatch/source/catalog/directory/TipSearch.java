package io.bergwatch.source.catalog.directory;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the current file of a folder: the tip, which no other file's log names, with the greatest
 * {@code last-updated-ms}. It reads a bounded number of files, and for a table in use as a rule
 * one.
 */
final class TipSearch {
  private static final int MOST_READS = 32;

  /** Files that nothing points at are read only while that is cheap. */
  private static final long MOST_BYTES_ON_SPECULATION = 16 << 20;

  private static final int MOST_WARNINGS = 3;
  private static final int MOST_RIVALS = 3;
  private static final Duration CLOCK_SLACK = Duration.ofMinutes(1);

  /** How long after the winner of a race the loser may still write its file. */
  private static final Duration LONGEST_RACE = Duration.ofMinutes(10);

  /** What is kept of a file that was read. */
  private record Seen(
      String name, @Nullable String uuid, Instant updatedAt, @Nullable String predecessor) {}

  private final MetadataFolder folder;
  private final Storage storage;
  private final List<Seen> seen = new ArrayList<>();

  /** Each name that a log holds, with the entry that follows it there, if one does. */
  private final Map<String, Optional<MetadataFile.Predecessor>> named = new HashMap<>();

  private final Map<String, ReadException> damaged = new LinkedHashMap<>();
  private final Set<String> tried = new HashSet<>();
  private @Nullable MetadataFile newest;
  private long bytesRead;

  /**
   * No file that storage dates before this can be current. Null when its dates are those of a copy.
   */
  private @Nullable Instant horizon;

  TipSearch(MetadataFolder folder, Storage storage) {
    this.folder = folder;
    this.storage = storage;
  }

  Pointer find(String tag, String tableLocation) {
    folder.suspects().forEach(this::consider);
    for (MetadataFolder.Listed file : folder.committed()) {
      if (newest == null || (horizon == null && bytesRead < MOST_BYTES_ON_SPECULATION)) {
        consider(file);
      }
    }
    damaged.keySet().removeIf(named::containsKey);
    if (seen.isEmpty()) {
      throw damaged.values().iterator().next();
    }
    List<Warning> warnings = new ArrayList<>();
    damaged.values().stream()
        .limit(MOST_WARNINGS)
        .forEach(
            cause ->
                warnings.add(new Warning("skipped_metadata", "Skipped: " + cause.getMessage())));
    List<Seen> contenders = contenders();
    MetadataFile current = load(contenders.get(0).name());
    List<MetadataFile> rivals = List.of();
    if (contenders.size() > 1) {
      rivals = contenders.stream().map(tip -> load(tip.name())).toList();
      current = predecessorOf(contenders.get(0)).orElse(current);
      warnings.add(ambiguity(contenders));
    }
    return new Pointer(tag, current.location(), current, tableLocation, null, rivals, warnings);
  }

  private void consider(MetadataFolder.Listed listed) {
    String name = listed.name().text();
    boolean ruledOut =
        named.containsKey(name) || (horizon != null && listed.modifiedAt().isBefore(horizon));
    if (ruledOut || tried.size() == MOST_READS || !tried.add(name)) {
      return;
    }
    try {
      note(MetadataFile.read(storage, folder.locationOf(name)), listed);
    } catch (ReadException e) {
      // A file that is too large or too new may well be the current one, so it must not be passed
      // over.
      if (e.problem().code() != Reason.CORRUPT && e.problem().code() != Reason.NOT_FOUND) {
        throw e;
      }
      damaged.put(name, e);
      folder.justBefore(listed).forEach(this::consider);
    }
  }

  private void note(MetadataFile file, MetadataFolder.Listed listed) {
    List<MetadataFile.Predecessor> log = file.predecessors();
    MetadataFile.Predecessor last = log.isEmpty() ? null : log.get(log.size() - 1);
    seen.add(
        new Seen(
            file.name(), file.tableUuid(), file.updatedAt(), last == null ? null : last.name()));
    for (int i = 0; i < log.size(); i++) {
      if (i + 1 < log.size()) {
        named.put(log.get(i).name(), Optional.of(log.get(i + 1)));
      } else {
        named.putIfAbsent(log.get(i).name(), Optional.empty());
      }
    }
    bytesRead += file.bytes();
    if (newest == null || file.updatedAt().isAfter(newest.updatedAt())) {
      newest = file;
      boolean datesHold =
          Duration.between(file.updatedAt(), listed.modifiedAt()).abs().compareTo(CLOCK_SLACK) <= 0;
      horizon =
          datesHold
              ? (last == null ? file.updatedAt() : last.updatedAt()).minus(CLOCK_SLACK)
              : null;
    }
  }

  /** The newest tip, and any others that follow the same file. */
  private List<Seen> contenders() {
    Comparator<Seen> newestFirst = comparing(Seen::updatedAt).reversed();
    List<Seen> tips =
        seen.stream()
            .filter(file -> !named.containsKey(file.name()) && !lostRace(file))
            .sorted(newestFirst)
            .toList();
    Seen best = tips.isEmpty() ? Collections.min(seen, newestFirst) : tips.get(0);
    return Stream.concat(
            Stream.of(best),
            tips.stream()
                .filter(tip -> !tip.equals(best) && tip.predecessor() != null)
                .filter(
                    tip ->
                        Objects.equals(tip.predecessor(), best.predecessor())
                            && Objects.equals(tip.uuid(), best.uuid())))
        .limit(MOST_RIVALS)
        .toList();
  }

  /** Some log shows that another file followed this one's predecessor, and was built on. */
  private boolean lostRace(Seen tip) {
    return Optional.ofNullable(tip.predecessor())
        .flatMap(predecessor -> named.getOrDefault(predecessor, Optional.empty()))
        .filter(winner -> tip.updatedAt().isBefore(winner.updatedAt().plus(LONGEST_RACE)))
        .isPresent();
  }

  private MetadataFile load(String name) {
    return newest != null && newest.name().equals(name)
        ? newest
        : MetadataFile.read(storage, folder.locationOf(name));
  }

  private Optional<MetadataFile> predecessorOf(Seen tip) {
    try {
      return Optional.ofNullable(tip.predecessor()).map(this::load);
    } catch (ReadException e) {
      if (e.problem().code().shared()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static Warning ambiguity(List<Seen> tips) {
    return new Warning(
        "ambiguous_metadata",
        tips.stream().map(Seen::name).sorted().collect(joining(" and "))
            + " follow the same file, "
            + tips.get(0).predecessor()
            + ". One lost a race, and only the table's catalog or its next commit can tell which; until then no change is"
            + " reported on the word of one alone. Watch the table through its catalog.");
  }
}
