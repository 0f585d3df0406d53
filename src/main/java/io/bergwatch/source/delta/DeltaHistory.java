package io.bergwatch.source.delta;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.ReadScope;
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
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One read of a Delta log, from the cursor to the head. Fails with a {@link ReadException}. */
public final class DeltaHistory {
  private static final int MAX_COMMITS = 500;

  /** A longer backlog is reported as a gap, because reading it would delay alerts too long. */
  private static final int MAX_BACKLOG = 10_000;

  /**
   * The Delta versions according to the Iceberg metadata and the catalog.
   *
   * @param converted the version that Iceberg readers see
   * @param icebergUpdatedAt when the Iceberg metadata was written
   * @param catalogHead overrides the head found in storage
   */
  public record ReportedVersions(
      @Nullable Long converted,
      @Nullable Instant icebergUpdatedAt,
      boolean externalConverter,
      @Nullable Long catalogHead) {}

  /**
   * The outcome of the read.
   *
   * @param converted the reported version; null if it refers to an earlier table at this location
   * @param replaced whether the log belongs to a different table than the cursor
   * @param complete false if the read stopped before the head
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
  private final LogSearch search;
  private final int recentCommits;
  private final boolean unbounded;
  private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
  private final List<HistoryEntry> history = new ArrayList<>();

  /** The staged commits are the files that a catalog names for its unpublished versions. */
  public DeltaHistory(
      Storage storage, String location, ReadScope scope, Map<Long, String> stagedCommits) {
    this.location = location;
    this.folder = new LogFolder(storage, location, stagedCommits);
    this.search = new LogSearch(folder);
    this.unbounded = scope.fullHistory();
    this.recentCommits =
        Math.min(scope.recentCommits(), unbounded ? LogSearch.MAX_COMMITS_SEARCHED : MAX_COMMITS);
  }

  /** The cursor is the last facts that had a readable log. */
  public Result read(ReportedVersions reported, @Nullable DeltaFacts cursor) {
    DeltaFacts.Log known = cursor == null ? null : cursor.log();
    long head = findHead(reported, known);
    boolean replaced = known != null && isAnotherTable(known, head);
    if (cursor == null || known == null || replaced) {
      long ownHead = replaced ? effectiveHead(reported, -1) : head;
      reportCommits(ownHead - recentCommits + 1, ownHead, replaced);
      return result(ownHead, reported, null, replaced, true);
    }
    search.remember(known, cursor.convertedVersion());
    long backlog = head - known.head();
    if (backlog > MAX_BACKLOG) {
      history.add(
          new Change.Gap(
              search.timeOf(known.head() + 1, head, now).at(),
              "Delta versions %s to %s are too many to list"
                  .formatted(known.head() + 1, head - recentCommits)));
      reportCommits(head - recentCommits + 1, head, true);
    } else if (backlog > MAX_COMMITS && !unbounded) {
      long reached = known.head() + MAX_COMMITS;
      reportCommits(known.head() + 1, reached, true);
      ReportedVersions previous =
          new ReportedVersions(
              cursor.convertedVersion(),
              reported.icebergUpdatedAt(),
              reported.externalConverter(),
              null);
      return result(reached, previous, cursor, false, false);
    } else {
      reportCommits(known.head() + 1, head, true);
    }
    return result(head, reported, cursor, false, true);
  }

  private long findHead(ReportedVersions reported, DeltaFacts.@Nullable Log known) {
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
              + ". If it is elsewhere, set uniform.delta-log in a rule. If the table has left Delta, set uniform: off.");
    }
    // A head that only the catalog reported stays the head until storage catches up.
    return effectiveHead(
        reported, known != null && known.bookmark().headWrittenAt() == null ? known.head() : -1);
  }

  /** If a catalog manages the commits, the head in storage is only a lower bound. */
  private long effectiveHead(ReportedVersions reported, long atLeast) {
    long reportedHead = Math.max(atLeast, requireNonNullElse(reported.catalogHead(), -1L));
    if (reported.converted() != null
        && reported.converted() > folder.head()
        && !isObsoleteConversion(reported)) {
      reportedHead = Math.max(reportedHead, reported.converted());
    }
    if (reportedHead > folder.head()) {
      folder.listStagedAfter(folder.head());
    }
    return Math.max(reportedHead, folder.head());
  }

  /** A conversion is of an earlier table if the log has newer commits but a lower version. */
  private boolean isObsoleteConversion(ReportedVersions reported) {
    return reported.converted() != null
        && reported.converted()
            > Math.max(folder.head(), requireNonNullElse(reported.catalogHead(), -1L))
        && reported.icebergUpdatedAt() != null
        && search
            .timeOf(folder.head(), folder.head(), now)
            .at()
            .isAfter(reported.icebergUpdatedAt());
  }

  private boolean isAnotherTable(DeltaFacts.Log known, long head) {
    Instant writtenAt = folder.writtenAt(known.head());
    if (writtenAt != null && writtenAt.equals(known.bookmark().headWrittenAt())) {
      return false;
    }
    String id =
        search.metadataAt(Math.min(head, folder.head())).map(DeltaMetadata::tableId).orElse(null);
    return (id != null && known.tableId() != null)
        ? !id.equals(known.tableId())
        : head < known.head();
  }

  /** Reads newest first, so that a first read can stop at the commits that were cleaned up. */
  private void reportCommits(long from, long to, boolean reportGaps) {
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
                search.changesSchema(commit),
                commit.engine()));
      } else if (!reportGaps && version <= folder.head()) {
        break;
      } else if (reportGaps && !(entries.peekFirst() instanceof Change.Gap)) {
        entries.addFirst(
            new Change.Gap(
                entries.isEmpty() ? now : entries.getFirst().at(),
                "Delta commits up to version " + version + " were gone before they could be read"));
      }
    }
    history.addAll(entries);
  }

  private Result result(
      long head,
      ReportedVersions reported,
      @Nullable DeltaFacts cursor,
      boolean replaced,
      boolean complete) {
    Long converted = isObsoleteConversion(reported) ? null : reported.converted();
    DeltaFacts.Log known = cursor == null ? null : cursor.log();
    DeltaMetadata found =
        search
            .metadataAt(head)
            .or(() -> search.metadataAt(Math.min(head, folder.head())))
            .orElse(null);
    DeltaMetadata metadata = found != null ? found : assumedMetadata(known);
    boolean assumedOn = metadata.schemaDigest() == null && converted != null;
    boolean enabled = metadata.uniformEnabled() || assumedOn || reported.externalConverter();
    Backlog backlog = Backlog.NONE;
    if ((enabled || converted != null) && head > requireNonNullElse(converted, -1L)) {
      boolean sameStall =
          known != null
              && known.oldestUnconverted() != null
              && Objects.equals(requireNonNull(cursor).convertedVersion(), converted);
      backlog =
          sameStall
              ? extendBacklog(requireNonNull(known), converted, head, metadata)
              : findBacklog(converted, head, metadata);
    }
    Instant convertedBy = requireNonNullElse(reported.icebergUpdatedAt(), now);
    DeltaFacts.Log log =
        new DeltaFacts.Log(
            metadata.tableId(),
            enabled,
            head,
            search.activityAt(head, converted != null && converted == head ? convertedBy : now),
            converted == null ? null : search.activityAt(converted, convertedBy),
            backlog.oldest(),
            backlog.firstAffecting(),
            new DeltaFacts.Bookmark(
                folder.writtenAt(head),
                metadata.file(),
                metadata.schemaDigest(),
                backlog.schemaPending(),
                reported.externalConverter()));
    return new Result(log, converted, history, warningsAbout(log), replaced, complete);
  }

  /** The commits that are not yet converted to Iceberg. */
  private record Backlog(
      @Nullable LastChange oldest, @Nullable Instant firstAffecting, boolean schemaPending) {
    static final Backlog NONE = new Backlog(null, null, false);
  }

  private Backlog findBacklog(@Nullable Long converted, long head, DeltaMetadata metadata) {
    long first = converted == null ? 0 : converted + 1;
    Instant affecting = search.firstAffecting(first, head, now).orElse(null);
    boolean schemaPending =
        converted != null
            && affecting != null
            && metadata.version() > converted
            && !search
                .metadataAt(converted)
                .map(DeltaMetadata::schemaDigest)
                .equals(Optional.ofNullable(metadata.schemaDigest()));
    return new Backlog(search.timeOf(first, head, now), affecting, schemaPending);
  }

  private Backlog extendBacklog(
      DeltaFacts.Log known, @Nullable Long converted, long head, DeltaMetadata metadata) {
    LastChange oldest = requireNonNull(known.oldestUnconverted());
    Instant affecting = known.firstAffecting();
    if (affecting == null) {
      boolean tooMany = head - requireNonNullElse(converted, -1L) > LogSearch.MAX_COMMITS_SEARCHED;
      affecting =
          tooMany ? oldest.at() : search.firstAffecting(known.head() + 1, head, now).orElse(null);
    }
    return new Backlog(
        oldest,
        affecting,
        known.bookmark().schemaPending()
            || !Objects.equals(known.bookmark().schemaDigest(), metadata.schemaDigest()));
  }

  /** The metadata of the last read, or else of the table's first commit. */
  private DeltaMetadata assumedMetadata(DeltaFacts.@Nullable Log known) {
    if (known != null) {
      return new DeltaMetadata(-1, null, known.tableId(), known.uniformEnabled(), null);
    }
    return folder
        .commit(0)
        .map(LogCommit::metadata)
        .map(first -> new DeltaMetadata(-1, null, first.tableId(), first.uniformEnabled(), null))
        .orElse(new DeltaMetadata(-1, null, null, false, null));
  }

  private static List<Warning> warningsAbout(DeltaFacts.Log log) {
    if (log.bookmark().schemaDigest() != null) {
      return List.of();
    }
    return List.of(
        new Warning(
            "delta_metadata_unknown",
            "No recent commit, checksum file or checkpoint in the Delta log holds the table's properties, so UniForm is assumed to be "
                + (log.uniformEnabled() ? "on" : "off")
                + ". Delta 3.3 and later write a checksum file with each commit."));
  }

  /** The Delta schema with Iceberg types, if an unconverted commit may have changed it. */
  public Optional<TableSchema> pendingSchema(DeltaFacts.Log log, Supplier<TableSchema> converted) {
    if (!log.bookmark().schemaPending()) {
      return Optional.empty();
    }
    return Optional.ofNullable(log.bookmark().metadataFile())
        .flatMap(folder::schemaIn)
        .or(() -> folder.checksum(log.head()).map(DeltaMetadata::file).flatMap(folder::schemaIn))
        .map(json -> DeltaSchema.convert(json, converted.get(), location));
  }
}
