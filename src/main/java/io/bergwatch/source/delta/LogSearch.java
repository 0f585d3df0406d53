package io.bergwatch.source.delta;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change.Effect;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.LastChange.Bound;
import io.bergwatch.model.table.RecentActivity;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Searches the history of a Delta log. Each search is bounded, and stops at known results. */
final class LogSearch {
  /** Beyond this many commits, a search returns a bound or an assumption. */
  static final int MAX_COMMITS_SEARCHED = 1_000;

  private static final int MAX_COMMITS_FOR_METADATA = 200;

  private final LogFolder folder;
  private final Map<Long, Activity> knownActivity = new HashMap<>();
  private final Map<Long, DeltaMetadata> knownMetadata = new HashMap<>();

  LogSearch(LogFolder folder) {
    this.folder = folder;
  }

  /** Reuses the results of an earlier read, which stay valid after the log is cleaned up. */
  void remember(DeltaFacts.Log log, @Nullable Long convertedVersion) {
    if (convertedVersion != null && log.convertedActivity() != null) {
      knownActivity.put(convertedVersion, log.convertedActivity());
    }
    knownActivity.put(log.head(), log.activity());
    // "Not found" is kept too, or each new commit would repeat the search.
    DeltaFacts.Bookmark bookmark = log.bookmark();
    LongConsumer rememberMetadata =
        version ->
            knownMetadata.put(
                version,
                new DeltaMetadata(
                    version,
                    bookmark.metadataFile(),
                    log.tableId(),
                    log.uniformEnabled(),
                    bookmark.schemaDigest()));
    rememberMetadata.accept(log.head());
    if (convertedVersion != null && !bookmark.schemaPending()) {
      rememberMetadata.accept(convertedVersion);
    }
  }

  /**
   * The last commit and the last data change as of that version.
   *
   * @param existedBy an upper bound on its commit time, used if it cannot be read
   */
  Activity activityAt(long version, Instant existedBy) {
    RecentActivity recent = new RecentActivity();
    String engine = null;
    Instant oldest = existedBy;
    Activity before = null;
    long next = version;
    for (; next >= 0 && version - next < MAX_COMMITS_SEARCHED && !recent.isComplete(); next--) {
      before = knownActivity.get(next);
      LogCommit commit = before == null ? folder.commit(next).orElse(null) : null;
      if (commit == null) {
        break;
      }
      oldest = commit.at();
      engine = next == version ? commit.engine() : engine;
      if (!commit.onlyAltersTable()) {
        recent.add(new LastChange(Bound.EXACT, commit.at()), commit.effect(), commit.isLoad());
      }
    }
    if (before == null) {
      before = Activity.of(new LastChange(next < 0 ? Bound.NONE : Bound.AT_MOST, oldest));
    }
    return recent.after(before, next == version ? before.engine() : engine);
  }

  /** From the newest checksum file, {@code metaData} action or checkpoint. */
  Optional<DeltaMetadata> metadataAt(long version) {
    long maxCommits =
        knownMetadata.keySet().stream().anyMatch(known -> known <= version)
                || folder.hasCheckpointWithin(MAX_COMMITS_SEARCHED, version)
            ? MAX_COMMITS_SEARCHED
            : MAX_COMMITS_FOR_METADATA;
    for (long next = version; next >= 0 && version - next < maxCommits; next--) {
      if (knownMetadata.containsKey(next)) {
        return Optional.of(knownMetadata.get(next));
      }
      Optional<LogCommit> commit = folder.commit(next);
      Optional<DeltaMetadata> found = commit.map(LogCommit::metadata);
      DeltaMetadata before = knownMetadata.get(next - 1);
      boolean continues = before != null && before.schemaDigest() != null && commit.isPresent();
      if (found.isEmpty() && !continues && (next == version || folder.listsChecksum(next))) {
        found = folder.checksum(next);
      }
      if (found.isEmpty() && !continues) {
        found = folder.checkpoint(next);
      }
      if (found.isPresent() || commit.isEmpty()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Setting a property writes the schema again too, so the text must be compared. */
  boolean changesSchema(LogCommit commit) {
    DeltaMetadata after = commit.metadata();
    if (after == null) {
      return false;
    }
    return metadataAt(commit.version() - 1)
        .map(DeltaMetadata::schemaDigest)
        .map(before -> !before.equals(after.schemaDigest()))
        .orElse(commit.operation() == null || !commit.operation().endsWith("TBLPROPERTIES"));
  }

  /** The time of that commit. If it was deleted, the next existing commit is an upper bound. */
  LastChange timeOf(long version, long head, Instant now) {
    Optional<LogCommit> exact = folder.commit(version);
    if (exact.isPresent()) {
      return new LastChange(Bound.EXACT, exact.get().at());
    }
    // Clean-up deletes the oldest commits first, so a binary search finds the first one left.
    Instant bound = now;
    long deleted = version;
    long existing = Math.min(head, folder.head()) + 1;
    while (existing - deleted > 1) {
      long middle = deleted + (existing - deleted) / 2;
      Optional<LogCommit> commit = folder.commit(middle);
      if (commit.isPresent()) {
        existing = middle;
        bound = commit.get().at();
      } else {
        deleted = middle;
      }
    }
    return new LastChange(Bound.AT_MOST, bound);
  }

  /** The time of the first of those commits that changed rows or the schema, or may have. */
  Optional<Instant> firstAffecting(long from, long head, Instant now) {
    for (long version = from; version <= head; version++) {
      LogCommit commit =
          head - from >= MAX_COMMITS_SEARCHED ? null : folder.commit(version).orElse(null);
      if (commit == null || commit.effect() == Effect.DATA || changesSchema(commit)) {
        return Optional.of(timeOf(version, head, now).at());
      }
    }
    return Optional.empty();
  }
}
