package io.bergwatch.source.delta;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change.Effect;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.LastChange.Bound;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Questions about the past of a log. Each walks a bounded way, and stops at what is already known.
 */
final class LogWalk {
  /** Past this many commits, the answer is a bound or an assumption. */
  static final int FURTHEST = 1_000;

  private static final int FURTHEST_FOR_METADATA = 200;

  private final LogFolder folder;
  private final Map<Long, Activity> knownActivity = new HashMap<>();
  private final Map<Long, TableMetadata> knownMetadata = new HashMap<>();

  LogWalk(LogFolder folder) {
    this.folder = folder;
  }

  /** Takes what an earlier read of the same log found, which outlasts its clean-up. */
  void remember(DeltaFacts.Log log, @Nullable Long convertedVersion) {
    if (convertedVersion != null && log.convertedActivity() != null) {
      knownActivity.put(convertedVersion, log.convertedActivity());
    }
    knownActivity.put(log.head(), log.activity());
    // That nothing was found is worth keeping too, or each new commit would start the search again.
    DeltaFacts.Bookmark bookmark = log.bookmark();
    LongConsumer heldAt =
        version ->
            knownMetadata.put(
                version,
                new TableMetadata(
                    version,
                    bookmark.metadataFile(),
                    log.tableId(),
                    log.uniformEnabled(),
                    bookmark.schemaDigest()));
    heldAt.accept(log.head());
    if (convertedVersion != null && !bookmark.schemaPending()) {
      heldAt.accept(convertedVersion);
    }
  }

  /**
   * The clocks as of that version.
   *
   * @param existedBy a time by which it was committed, in case it cannot be read
   */
  Activity activityAt(long version, Instant existedBy) {
    LastChange lastCommit = null;
    int maintenance = 0;
    int empty = 0;
    String engine = null;
    Instant oldest = existedBy;
    Activity before = null;
    long next = version;
    for (; next >= 0 && version - next < FURTHEST; next--) {
      before = knownActivity.get(next);
      LogCommit commit = before == null ? folder.commit(next).orElse(null) : null;
      if (commit == null) {
        break;
      }
      oldest = commit.at();
      engine = next == version ? commit.engine() : engine;
      LastChange change = new LastChange(Bound.EXACT, commit.at());
      lastCommit = lastCommit == null && commit.ticksCommitClock() ? change : lastCommit;
      if (commit.effect() == Effect.DATA) {
        return new Activity(change, requireNonNull(lastCommit), maintenance, empty, engine);
      }
      maintenance += commit.effect() == Effect.MAINTENANCE ? 1 : 0;
      empty += commit.ticksCommitClock() ? 1 : 0;
    }
    if (before == null) {
      LastChange beyond = new LastChange(next < 0 ? Bound.NONE : Bound.AT_MOST, oldest);
      before = new Activity(beyond, beyond, 0, 0, null);
    }
    return new Activity(
        before.lastData(),
        requireNonNullElse(lastCommit, before.lastCommit()),
        maintenance + before.maintenanceSince(),
        empty + before.emptySince(),
        next == version ? before.engine() : engine);
  }

  /**
   * From the newest checksum file or {@code metaData} action. Checkpoints are Parquet, and not
   * read.
   */
  Optional<TableMetadata> metadataAt(long version) {
    long furthest =
        knownMetadata.keySet().stream().anyMatch(known -> known <= version)
            ? FURTHEST
            : FURTHEST_FOR_METADATA;
    for (long next = version; next >= 0 && version - next < furthest; next--) {
      if (knownMetadata.containsKey(next)) {
        return Optional.of(knownMetadata.get(next));
      }
      Optional<LogCommit> commit = folder.commit(next);
      Optional<TableMetadata> found = commit.map(LogCommit::metadata);
      TableMetadata before = knownMetadata.get(next - 1);
      boolean continues = before != null && before.schemaDigest() != null && commit.isPresent();
      if (found.isEmpty() && !continues && (next == version || folder.listsChecksum(next))) {
        found = folder.checksum(next);
      }
      if (found.isPresent() || commit.isEmpty()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Setting a property writes the schema again too, so the text must be compared. */
  boolean changesSchema(LogCommit commit) {
    TableMetadata after = commit.metadata();
    if (after == null) {
      return false;
    }
    return metadataAt(commit.version() - 1)
        .map(TableMetadata::schemaDigest)
        .map(before -> !before.equals(after.schemaDigest()))
        .orElse(commit.operation() == null || !commit.operation().endsWith("TBLPROPERTIES"));
  }

  /** The time of that commit or, if it is gone, of the first that is left, as an upper bound. */
  LastChange timeOf(long version, long head, Instant now) {
    Optional<LogCommit> exact = folder.commit(version);
    if (exact.isPresent()) {
      return new LastChange(Bound.EXACT, exact.get().at());
    }
    // Clean-up takes the oldest commits first, so those that are left can be found by halving.
    Instant bound = now;
    long gone = version;
    long beyond = Math.min(head, folder.head()) + 1;
    while (beyond - gone > 1) {
      long middle = gone + (beyond - gone) / 2;
      Optional<LogCommit> commit = folder.commit(middle);
      if (commit.isPresent()) {
        beyond = middle;
        bound = commit.get().at();
      } else {
        gone = middle;
      }
    }
    return new LastChange(Bound.AT_MOST, bound);
  }

  /** When the first of those commits was made that changed rows or the schema, or may have. */
  Optional<Instant> firstAffecting(long from, long head, Instant now) {
    for (long version = from; version <= head; version++) {
      LogCommit commit = head - from >= FURTHEST ? null : folder.commit(version).orElse(null);
      if (commit == null || commit.effect() == Effect.DATA || changesSchema(commit)) {
        return Optional.of(timeOf(version, head, now).at());
      }
    }
    return Optional.empty();
  }
}
