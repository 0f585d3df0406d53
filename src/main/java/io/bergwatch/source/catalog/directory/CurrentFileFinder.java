package io.bergwatch.source.catalog.directory;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.JsonFiles;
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
 * Finds the current metadata file in a folder. A tip is a file that is in no other file's log; the
 * current file is the tip with the greatest {@code last-updated-ms}. The number of reads is
 * bounded, and is usually one.
 */
final class CurrentFileFinder {
  private static final int MAX_READS = 32;

  /** Files that are not likely candidates are read only up to this many bytes. */
  private static final long MAX_SPECULATIVE_BYTES = 16 << 20;

  /** A file that is cut short may still be being written for this long after its last change. */
  private static final Duration MAX_WRITE_PAUSE = Duration.ofMinutes(1);

  private static final int MAX_COMPETING_TIPS = 3;
  private static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(1);

  /** How long after the winner of a commit race the loser may still write its file. */
  private static final Duration MAX_RACE_DURATION = Duration.ofMinutes(10);

  private record FileSummary(
      MetadataFolder.ListedFile listed,
      @Nullable String uuid,
      Instant updatedAt,
      @Nullable String predecessor) {
    String name() {
      return listed.name().text();
    }
  }

  private final MetadataFolder folder;
  private final Storage storage;
  private final List<FileSummary> summaries = new ArrayList<>();

  /** Each file name found in a log, with the next entry of that log, if any. */
  private final Map<String, Optional<MetadataFile.Predecessor>> logged = new HashMap<>();

  private final Map<MetadataFolder.ListedFile, ReadException> damaged = new LinkedHashMap<>();
  private final Set<String> tried = new HashSet<>();
  private @Nullable MetadataFile newest;
  private long bytesRead;

  /** A file modified before this cannot be current. Null if copying has changed the file times. */
  private @Nullable Instant minModifiedAt;

  CurrentFileFinder(MetadataFolder folder, Storage storage) {
    this.folder = folder;
    this.storage = storage;
  }

  Pointer find(String tag, String tableLocation) {
    folder.candidates().forEach(this::tryRead);
    for (MetadataFolder.ListedFile file : folder.committed()) {
      if (newest == null || (minModifiedAt == null && bytesRead < MAX_SPECULATIVE_BYTES)) {
        tryRead(file);
      }
    }
    damaged.keySet().removeIf(file -> logged.containsKey(file.name().text()));
    if (summaries.isEmpty()) {
      throw damaged.values().iterator().next();
    }
    List<FileSummary> competingTips = competingTips();
    List<Warning> warnings = skipUnfinishedAfter(competingTips.get(0));
    // No folder has this tag, so the next poll looks at the unfinished file again.
    String pollTag = warnings.isEmpty() ? tag : tag + "?";
    MetadataFile current = load(competingTips.get(0).name());
    List<MetadataFile> candidates = List.of();
    if (competingTips.size() > 1) {
      candidates = competingTips.stream().map(tip -> load(tip.name())).toList();
      current = predecessorOf(competingTips.get(0)).orElse(current);
      warnings.add(ambiguityWarning(competingTips));
    }
    return new Pointer(
        pollTag, current.location(), current, tableLocation, null, candidates, warnings);
  }

  /** A damaged file that may be the current one fails the read, unless it is being written. */
  private List<Warning> skipUnfinishedAfter(FileSummary tip) {
    List<Warning> warnings = new ArrayList<>();
    damaged.forEach(
        (file, failure) -> {
          if (failure.problem().code() == Reason.NOT_FOUND || !mayFollow(file, tip.listed())) {
            return;
          }
          Duration idle = Duration.between(file.modifiedAt(), Instant.now()).abs();
          if (!JsonFiles.isCutShort(failure) || idle.compareTo(MAX_WRITE_PAUSE) > 0) {
            throw failure;
          }
          String message =
              file.name().text()
                  + " is incomplete, and is skipped while its writer may be at work on it.";
          warnings.add(new Warning("skipped_metadata", message));
        });
    return warnings;
  }

  /** File times decide, unless they are equal or copying has changed them; then numbers do. */
  private boolean mayFollow(MetadataFolder.ListedFile file, MetadataFolder.ListedFile tip) {
    int byTime = file.modifiedAt().compareTo(tip.modifiedAt());
    int byNumber = Long.compare(file.name().number(), tip.name().number());
    boolean comparable = file.name().number() >= 0 && tip.name().number() >= 0;
    if (!comparable || byNumber == 0) {
      return byTime >= 0;
    }
    boolean timesDecide =
        minModifiedAt != null
            && Duration.between(file.modifiedAt(), tip.modifiedAt()).abs().compareTo(MAX_CLOCK_SKEW)
                > 0;
    return timesDecide ? byTime > 0 : byNumber > 0;
  }

  private void tryRead(MetadataFolder.ListedFile listed) {
    String name = listed.name().text();
    boolean ruledOut =
        logged.containsKey(name)
            || (minModifiedAt != null && listed.modifiedAt().isBefore(minModifiedAt));
    if (ruledOut || tried.size() == MAX_READS || !tried.add(name)) {
      return;
    }
    try {
      summarize(MetadataFile.read(storage, folder.locationOf(name)), listed);
    } catch (ReadException e) {
      // A file that is too large or too new may be the current one, so it must not be skipped.
      if (e.problem().code() != Reason.CORRUPT && e.problem().code() != Reason.NOT_FOUND) {
        throw e;
      }
      damaged.put(listed, e);
      folder.previousVersionOf(listed).forEach(this::tryRead);
    }
  }

  private void summarize(MetadataFile file, MetadataFolder.ListedFile listed) {
    List<MetadataFile.Predecessor> log = file.predecessors();
    MetadataFile.Predecessor last = log.isEmpty() ? null : log.get(log.size() - 1);
    summaries.add(
        new FileSummary(
            listed, file.tableUuid(), file.updatedAt(), last == null ? null : last.name()));
    for (int i = 0; i < log.size(); i++) {
      if (i + 1 < log.size()) {
        logged.put(log.get(i).name(), Optional.of(log.get(i + 1)));
      } else {
        logged.putIfAbsent(log.get(i).name(), Optional.empty());
      }
    }
    bytesRead += file.bytes();
    if (newest == null || file.updatedAt().isAfter(newest.updatedAt())) {
      newest = file;
      boolean timesAgree =
          Duration.between(file.updatedAt(), listed.modifiedAt()).abs().compareTo(MAX_CLOCK_SKEW)
              <= 0;
      minModifiedAt =
          timesAgree
              ? (last == null ? file.updatedAt() : last.updatedAt()).minus(MAX_CLOCK_SKEW)
              : null;
    }
  }

  /** The newest tip, and any other tips with the same predecessor. */
  private List<FileSummary> competingTips() {
    Comparator<FileSummary> newestFirst = comparing(FileSummary::updatedAt).reversed();
    List<FileSummary> tips =
        summaries.stream()
            .filter(file -> !logged.containsKey(file.name()) && !lostRace(file))
            .sorted(newestFirst)
            .toList();
    FileSummary best = tips.isEmpty() ? Collections.min(summaries, newestFirst) : tips.get(0);
    return Stream.concat(
            Stream.of(best),
            tips.stream()
                .filter(tip -> !tip.equals(best) && tip.predecessor() != null)
                .filter(
                    tip ->
                        Objects.equals(tip.predecessor(), best.predecessor())
                            && Objects.equals(tip.uuid(), best.uuid())))
        .limit(MAX_COMPETING_TIPS)
        .toList();
  }

  /** A log shows that another file followed this one's predecessor, and later commits used it. */
  private boolean lostRace(FileSummary tip) {
    return Optional.ofNullable(tip.predecessor())
        .flatMap(predecessor -> logged.getOrDefault(predecessor, Optional.empty()))
        .filter(winner -> tip.updatedAt().isBefore(winner.updatedAt().plus(MAX_RACE_DURATION)))
        .isPresent();
  }

  private MetadataFile load(String name) {
    return newest != null && newest.name().equals(name)
        ? newest
        : MetadataFile.read(storage, folder.locationOf(name));
  }

  private Optional<MetadataFile> predecessorOf(FileSummary tip) {
    try {
      return Optional.ofNullable(tip.predecessor()).map(this::load);
    } catch (ReadException e) {
      if (e.problem().code().shared()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static Warning ambiguityWarning(List<FileSummary> tips) {
    return new Warning(
        Pointer.AMBIGUOUS,
        tips.stream().map(FileSummary::name).sorted().collect(joining(" and "))
            + " follow the same file, "
            + tips.get(0).predecessor()
            + ". One of them is a failed commit, and only the table's catalog or its next commit can show which. Until then, a change that only one of them has is not reported. Watch the table through its catalog.");
  }
}
