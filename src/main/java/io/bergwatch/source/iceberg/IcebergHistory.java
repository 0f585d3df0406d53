package io.bergwatch.source.iceberg;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.HistoryMerge;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.SchemaVersion;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.model.table.TableSize;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One read of a table's Iceberg side. It steps through the metadata files since the cursor, so that
 * skipped polls make no difference to what is reported.
 */
public final class IcebergHistory {
  private static final int MOST_ENTRIES = 1_500;
  private static final int MOST_FILES = 100;

  /**
   * What was read.
   *
   * @param complete false when {@code facts} stand short of the current file
   */
  public record Result(
      IcebergFacts facts, List<HistoryEntry> history, List<Warning> warnings, boolean complete) {}

  private final MetadataFile current;
  private final Storage storage;
  private final String branch;
  private final int recentCommits;
  private final boolean unbounded;
  private final List<HistoryEntry> history = new ArrayList<>();
  private @Nullable Warning doubt;
  private long schemaText;
  private long schemaFields;

  /**
   * Prepares one read, which ends at that file.
   *
   * @param unbounded whether to report any amount of history, and to start from the oldest file
   */
  public IcebergHistory(
      MetadataFile current, Storage storage, String branch, int recentCommits, boolean unbounded) {
    this.current = current;
    this.storage = storage;
    this.branch = branch;
    this.recentCommits = recentCommits;
    this.unbounded = unbounded;
  }

  /** For a table that was never seen. */
  public Result firstSight() {
    return unbounded ? fromOldestFile(true) : finish(begin(current, true), true);
  }

  /** For a table that began after the last read: all its history is news. */
  public Result fromBeginning() {
    return fromOldestFile(false);
  }

  /** For the same table as the cursor's. */
  public Result since(IcebergFacts cursor, List<Warning> warnings) {
    doubt =
        warnings.stream()
            .filter(warning -> warning.code().equals(Effects.UNVERIFIED))
            .findAny()
            .orElse(null);
    MetadataLog trail = MetadataLog.to(current, cursor, branch, storage);
    return follow(cursor, trail.stops(), !trail.unbroken());
  }

  /** For the same table as the cursor's, now watched on another branch, whose past is no news. */
  public Result onOtherBranch(IcebergFacts cursor) {
    report(LayoutChanges.since(cursor, current, true), List.of());
    return finish(
        facts(current, new Effects(current, storage), current.snapshots().head(branch), null),
        true);
  }

  /** The clocks by the word of this file alone. */
  public Activity activity() {
    return new Clocks(current, branch, new Effects(current, storage))
        .at(current.snapshots().head(branch), null);
  }

  private Result fromOldestFile(boolean withPastSchemas) {
    List<MetadataLog.Stop> stops = MetadataLog.to(current, null, branch, storage).stops();
    // Clean-up takes the oldest files first, so a few ever longer strides find where the rest
    // begin.
    for (int i = 0; i < stops.size(); i += 1 + i / 4) {
      IcebergFacts start =
          MetadataLog.read(stops.get(i), current, storage)
              .filter(file -> !file.isPlaceholder())
              .map(file -> begin(file, withPastSchemas))
              .orElse(null);
      if (start != null) {
        return follow(start, stops.subList(i + 1, stops.size()), false);
      }
    }
    return finish(begin(current, withPastSchemas), true);
  }

  private IcebergFacts begin(MetadataFile file, boolean withPastSchemas) {
    Effects effects = new Effects(file, storage);
    BranchWalk walk = new BranchWalk(file, branch, effects);
    boolean all = walk.recent(recentCommits);
    if (withPastSchemas) {
      report(LayoutChanges.upTo(file), walk.entries());
    } else {
      Instant at = file.oldestTime();
      List<HistoryEntry> opening =
          new ArrayList<>(List.of(new SchemaVersion(at, file.layout().schema())));
      if (!all) {
        opening.add(
            new Change.Gap(
                at,
                "the table arrived with a long history, of which only the newest commits are listed"));
      }
      report(opening, walk.entries());
    }
    return facts(file, effects, walk.head(), null);
  }

  private Result follow(IcebergFacts start, List<MetadataLog.Stop> stops, boolean brokenTrail) {
    IcebergFacts facts = start;
    boolean filesLost = brokenTrail;
    int files = 0;
    for (MetadataLog.Stop stop : stops) {
      if (stop.tellsNothingNew(facts)) {
        continue;
      }
      MetadataFile file = MetadataLog.read(stop, current, storage).orElse(null);
      if (file == null || file.isPlaceholder()) {
        filesLost |= file == null;
        continue;
      }
      if (!hasRoomFor(file, facts, filesLost) || (!unbounded && files++ == MOST_FILES)) {
        return finish(facts, false);
      }
      facts = step(facts, file, filesLost);
      filesLost = false;
      if (!isAtHead(facts, file)) {
        return finish(facts, false);
      }
    }
    if (!hasRoomFor(current, facts, filesLost)) {
      return finish(facts, false);
    }
    facts = step(facts, current, filesLost);
    return finish(facts, isAtHead(facts, current));
  }

  private boolean isAtHead(IcebergFacts facts, MetadataFile file) {
    return BranchWalk.headOf(facts) == file.snapshots().head(branch);
  }

  private boolean hasRoomFor(MetadataFile file, IcebergFacts facts, boolean filesLost) {
    if (unbounded || history.isEmpty()) {
      return true;
    }
    List<TableSchema> next = schemasIn(LayoutChanges.since(facts, file, filesLost));
    return history.size() < MOST_ENTRIES
        && schemaText + textOf(next) <= Limits.SCHEMA_TEXT
        && schemaFields + fieldsOf(next) <= Limits.FIELDS;
  }

  private IcebergFacts step(IcebergFacts from, MetadataFile file, boolean filesLost) {
    Effects effects = new Effects(file, storage);
    BranchWalk walk = new BranchWalk(file, branch, effects);
    boolean whole = walk.since(from, unbounded ? Integer.MAX_VALUE : MOST_ENTRIES - history.size());
    if (filesLost
        && file.layout().hasAlternatives()
        && !onlyCommitsBetween(from, file, walk.commits())) {
      history.add(
          new Change.Gap(
              from.updatedAt(),
              "metadata files before "
                  + file.name()
                  + " were gone before they could be read: a change that was made and undone may be missing"));
    }
    report(LayoutChanges.since(from, file, filesLost), walk.entries());
    IcebergFacts facts = facts(file, effects, walk.head(), from);
    return whole ? facts : facts.withUpdatedAt(walk.reached());
  }

  /** Whether the files' numbers leave no room for anything but the commits that were found. */
  private static boolean onlyCommitsBetween(IcebergFacts from, MetadataFile file, int commits) {
    return MetadataName.parse(Locations.name(from.metadataLocation()))
        .flatMap(earlier -> MetadataName.parse(file.name()).map(later -> later.stepsFrom(earlier)))
        .filter(steps -> steps.orElse(Long.MAX_VALUE) <= Math.max(1, commits))
        .isPresent();
  }

  private void report(List<HistoryEntry> layoutChanges, List<HistoryEntry> branchChanges) {
    history.addAll(HistoryMerge.merge(layoutChanges, branchChanges));
    schemaText += textOf(schemasIn(layoutChanges));
    schemaFields += fieldsOf(schemasIn(layoutChanges));
  }

  private static List<TableSchema> schemasIn(List<HistoryEntry> entries) {
    return entries.stream()
        .filter(SchemaVersion.class::isInstance)
        .map(entry -> ((SchemaVersion) entry).schema())
        .toList();
  }

  private static long textOf(List<TableSchema> schemas) {
    return schemas.stream().mapToLong(Limits::textOf).sum();
  }

  private static long fieldsOf(List<TableSchema> schemas) {
    return schemas.stream().mapToLong(schema -> schema.columns().size()).sum();
  }

  private IcebergFacts facts(
      MetadataFile file, Effects effects, long head, @Nullable IcebergFacts known) {
    Clocks clocks = new Clocks(file, branch, effects);
    Activity activity = clocks.at(head, known);
    boolean sameData = known != null && known.activity().lastData().equals(activity.lastData());
    doubt = clocks.doubt().orElse(sameData ? doubt : null);
    Layout layout = file.layout();
    return new IcebergFacts(
        file.location(),
        file.updatedAt(),
        file.tableUuid(),
        file.tableLocation(),
        file.formatVersion(),
        head == Snapshot.NONE ? null : Long.toString(head),
        layout.schemaDigest(),
        layout.partitionSpec(),
        layout.sortOrder(),
        activity,
        footprint(file, head),
        layout.ids());
  }

  private static TableSize footprint(MetadataFile file, long head) {
    Snapshot snapshot = file.snapshots().find(head);
    Function<ToLongFunction<Snapshot>, @Nullable Long> total =
        counter -> snapshot == null ? null : Snapshot.known(counter.applyAsLong(snapshot));
    return new TableSize(
        file.bytes(),
        file.snapshots().size(),
        file.snapshots().oldest().orElse(null),
        total.apply(Snapshot::totalRecords),
        total.apply(Snapshot::totalDataFiles),
        total.apply(Snapshot::totalDeleteFiles),
        total.apply(Snapshot::totalBytes));
  }

  private Result finish(IcebergFacts facts, boolean complete) {
    List<Warning> warnings = new ArrayList<>();
    if (doubt != null) {
      warnings.add(doubt);
    }
    if (!branch.equals(Snapshots.MAIN) && current.snapshots().head(branch) == Snapshot.NONE) {
      warnings.add(
          new Warning(
              "missing_branch",
              "The table has no branch `"
                  + branch
                  + "`, so it counts as having no data. Check the rule's branch."));
    }
    return new Result(facts, history, warnings, complete);
  }
}
