package io.bergwatch.source.delta;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.storage.Storage;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One read of a table's Delta log, from the cursor to its head. Failures are {@link
 * ReadException}s.
 */
public final class DeltaHistory {
  private static final int MOST_COMMITS = 500;

  /**
   * A longer backlog is passed over as a gap, since it would hold back the verdict for too long.
   */
  private static final int LONGEST_BACKLOG = 10_000;

  /**
   * What the Iceberg side and the catalog say.
   *
   * @param converted the version that Iceberg readers see
   * @param icebergUpdatedAt when their metadata was written
   * @param catalogHead outranks the head in storage
   */
  public record Claims(
      @Nullable Long converted,
      @Nullable Instant icebergUpdatedAt,
      boolean externalConverter,
      @Nullable Long catalogHead) {}

  /**
   * What was read.
   *
   * @param converted as claimed, unless that claim is about an earlier table in the same place
   * @param replaced whether the log is another table's than the cursor's
   * @param complete false when {@code log} stands short of the head
   */
  public record Result(
      DeltaFacts.Log log,
      @Nullable Long converted,
      List<HistoryEntry> history,
      List<Warning> warnings,
      boolean replaced,
      boolean complete) {}

  private final String location;
  private final LogFolder folder;
  private final LogWalk walk;
  private final int recentCommits;
  private final boolean unbounded;
  private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
  private final List<HistoryEntry> history = new ArrayList<>();

  public DeltaHistory(Storage storage, String location, int recentCommits, boolean unbounded) {
    this.location = location;
    this.folder = new LogFolder(storage, location);
    this.walk = new LogWalk(folder);
    this.recentCommits = Math.min(recentCommits, unbounded ? LogWalk.FURTHEST : MOST_COMMITS);
    this.unbounded = unbounded;
  }

  /**
   * Reads the log.
   *
   * @param cursor the last facts that had a log
   */
  public Result read(Claims claims, @Nullable DeltaFacts cursor) {
    DeltaFacts.Log known = cursor == null ? null : cursor.log();
    long head = findHead(claims, known);
    boolean replaced = known != null && isAnotherTable(known, head);
    if (cursor == null || known == null || replaced) {
      long ownHead = replaced ? headOver(claims, -1) : head;
      reportCommits(ownHead - recentCommits + 1, ownHead, replaced);
      return result(ownHead, claims, null, replaced, true);
    }
    walk.remember(known, cursor.convertedVersion());
    long backlog = head - known.head();
    if (backlog > LONGEST_BACKLOG) {
      history.add(
          new Change.Gap(
              walk.timeOf(known.head() + 1, head, now).at(),
              "Delta versions %s to %s are too many to list"
                  .formatted(known.head() + 1, head - recentCommits)));
      reportCommits(head - recentCommits + 1, head, true);
    } else if (backlog > MOST_COMMITS && !unbounded) {
      long reached = known.head() + MOST_COMMITS;
      reportCommits(known.head() + 1, reached, true);
      Claims asBefore =
          new Claims(
              cursor.convertedVersion(),
              claims.icebergUpdatedAt(),
              claims.externalConverter(),
              null);
      return result(reached, asBefore, cursor, false, false);
    } else {
      reportCommits(known.head() + 1, head, true);
    }
    return result(head, claims, cursor, false, true);
  }

  private long findHead(Claims claims, DeltaFacts.@Nullable Log known) {
    if (known != null) {
      folder.listFrom(known.head());
    }
    if (folder.head() < 0) {
      folder.listNewest();
    }
    if (folder.head() < 0) {
      throw new ReadException(
          Reason.NOT_FOUND,
          "There is no Delta log at "
              + location
              + ". If it lies elsewhere, name it in a rule, as uniform.delta-log.");
    }
    // A head that only the catalog had is still the head while storage catches up.
    return headOver(
        claims, known != null && known.bookmark().headWrittenAt() == null ? known.head() : -1);
  }

  /** Storage gives only a lower bound where a catalog manages the commits. */
  private long headOver(Claims claims, long atLeast) {
    long claimed = Math.max(atLeast, requireNonNullElse(claims.catalogHead(), -1L));
    if (claims.converted() != null && claims.converted() > folder.head() && !isLeftOver(claims)) {
      claimed = Math.max(claimed, claims.converted());
    }
    if (claimed > folder.head()) {
      folder.listStagedAfter(folder.head());
    }
    return Math.max(claimed, folder.head());
  }

  /** A log that went on after a conversion, and is still short of it, is not the one converted. */
  private boolean isLeftOver(Claims claims) {
    return claims.converted() != null
        && claims.converted()
            > Math.max(folder.head(), requireNonNullElse(claims.catalogHead(), -1L))
        && claims.icebergUpdatedAt() != null
        && walk.timeOf(folder.head(), folder.head(), now).at().isAfter(claims.icebergUpdatedAt());
  }

  private boolean isAnotherTable(DeltaFacts.Log known, long head) {
    Instant writtenAt = folder.writtenAt(known.head());
    if (writtenAt != null && writtenAt.equals(known.bookmark().headWrittenAt())) {
      return false;
    }
    String id =
        walk.metadataAt(Math.min(head, folder.head())).map(TableMetadata::tableId).orElse(null);
    return (id != null && known.tableId() != null)
        ? !id.equals(known.tableId())
        : head < known.head();
  }

  /** Newest first, so that at first sight it can stop where clean-up has been. */
  private void reportCommits(long from, long to, boolean owed) {
    Deque<HistoryEntry> entries = new ArrayDeque<>();
    for (long version = to; version >= Math.max(0, from); version--) {
      LogCommit commit = folder.commit(version).orElse(null);
      if (commit != null) {
        entries.addFirst(
            new Change.DeltaCommit(
                commit.at(),
                version,
                commit.operation(),
                commit.effect(),
                walk.changesSchema(commit),
                commit.engine()));
      } else if (!owed && version <= folder.head()) {
        break;
      } else if (owed && !(entries.peekFirst() instanceof Change.Gap)) {
        entries.addFirst(
            new Change.Gap(
                entries.isEmpty() ? now : entries.getFirst().at(),
                "Delta commits up to version " + version + " were gone before they could be read"));
      }
    }
    history.addAll(entries);
  }

  private Result result(
      long head, Claims claims, @Nullable DeltaFacts cursor, boolean replaced, boolean complete) {
    Long converted = isLeftOver(claims) ? null : claims.converted();
    DeltaFacts.Log known = cursor == null ? null : cursor.log();
    TableMetadata found =
        walk.metadataAt(head).or(() -> walk.metadataAt(Math.min(head, folder.head()))).orElse(null);
    TableMetadata metadata = found != null ? found : assumedMetadata(known);
    boolean assumedOn = metadata.schemaDigest() == null && converted != null;
    boolean enabled = metadata.uniformEnabled() || assumedOn || claims.externalConverter();
    Backlog backlog = Backlog.NONE;
    if ((enabled || converted != null) && head > requireNonNullElse(converted, -1L)) {
      boolean sameStall =
          known != null
              && known.oldestUnconverted() != null
              && Objects.equals(requireNonNull(cursor).convertedVersion(), converted);
      backlog =
          sameStall
              ? extend(requireNonNull(known), converted, head, metadata)
              : survey(converted, head, metadata);
    }
    Instant convertedBy = requireNonNullElse(claims.icebergUpdatedAt(), now);
    DeltaFacts.Log log =
        new DeltaFacts.Log(
            metadata.tableId(),
            enabled,
            head,
            walk.activityAt(head, converted != null && converted == head ? convertedBy : now),
            converted == null ? null : walk.activityAt(converted, convertedBy),
            backlog.oldest(),
            backlog.firstAffecting(),
            new DeltaFacts.Bookmark(
                folder.writtenAt(head),
                metadata.file(),
                metadata.schemaDigest(),
                backlog.schemaPending(),
                claims.externalConverter()));
    return new Result(log, converted, history, warningsAbout(log), replaced, complete);
  }

  /** The commits that Iceberg readers lack. */
  private record Backlog(
      @Nullable LastChange oldest, @Nullable Instant firstAffecting, boolean schemaPending) {
    static final Backlog NONE = new Backlog(null, null, false);
  }

  private Backlog survey(@Nullable Long converted, long head, TableMetadata metadata) {
    long first = converted == null ? 0 : converted + 1;
    Instant affecting = walk.firstAffecting(first, head, now).orElse(null);
    boolean schemaPending =
        converted != null
            && affecting != null
            && metadata.version() > converted
            && !walk.metadataAt(converted)
                .map(TableMetadata::schemaDigest)
                .equals(Optional.ofNullable(metadata.schemaDigest()));
    return new Backlog(walk.timeOf(first, head, now), affecting, schemaPending);
  }

  private Backlog extend(
      DeltaFacts.Log known, @Nullable Long converted, long head, TableMetadata metadata) {
    LastChange oldest = requireNonNull(known.oldestUnconverted());
    Instant affecting = known.firstAffecting();
    if (affecting == null) {
      boolean tooMany = head - requireNonNullElse(converted, -1L) > LogWalk.FURTHEST;
      affecting =
          tooMany ? oldest.at() : walk.firstAffecting(known.head() + 1, head, now).orElse(null);
    }
    return new Backlog(
        oldest,
        affecting,
        known.bookmark().schemaPending()
            || !Objects.equals(known.bookmark().schemaDigest(), metadata.schemaDigest()));
  }

  /** What held at the last read, or else at the table's creation. */
  private TableMetadata assumedMetadata(DeltaFacts.@Nullable Log known) {
    if (known != null) {
      return new TableMetadata(-1, null, known.tableId(), known.uniformEnabled(), null);
    }
    return folder
        .commit(0)
        .map(LogCommit::metadata)
        .map(first -> new TableMetadata(-1, null, first.tableId(), first.uniformEnabled(), null))
        .orElse(new TableMetadata(-1, null, null, false, null));
  }

  private static List<Warning> warningsAbout(DeltaFacts.Log log) {
    if (log.bookmark().schemaDigest() != null) {
      return List.of();
    }
    return List.of(
        new Warning(
            "delta_metadata_unknown",
            "No recent commit or checksum file in the Delta log holds the table's properties, so UniForm is taken to be "
                + (log.uniformEnabled() ? "on" : "off")
                + ". Delta 3.3 and later write a checksum file with each commit."));
  }

  /**
   * Delta's schema in the terms of the converted one, if an unconverted commit may have changed it.
   */
  public Optional<TableSchema> pendingSchema(DeltaFacts.Log log, Supplier<TableSchema> converted) {
    if (!log.bookmark().schemaPending()) {
      return Optional.empty();
    }
    return Optional.ofNullable(log.bookmark().metadataFile())
        .flatMap(folder::schemaIn)
        .or(() -> folder.checksum(log.head()).map(TableMetadata::file).flatMap(folder::schemaIn))
        .map(json -> DeltaSchema.convert(json, converted.get(), location));
  }
}
