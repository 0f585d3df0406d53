package io.bergwatch.source.iceberg;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.HistoryMerge;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.SchemaVersion;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One read of a table's Iceberg metadata. It reads the files written since the cursor in order, so
 * skipped polls do not change what is reported.
 */
public final class IcebergHistory {
  private static final int MAX_ENTRIES = 1_500;
  private static final int MAX_FILES = 100;

  /**
   * The outcome of the read.
   *
   * @param complete false if the read stopped before the current file
   */
  public record Result(
      IcebergFacts facts, List<HistoryEntry> history, List<Warning> warnings, boolean complete) {}

  private final MetadataFile current;
  private final Storage storage;
  private final String branch;
  private final ReadScope scope;
  private final List<HistoryEntry> history = new ArrayList<>();
  private @Nullable Warning activityWarning;
  private long schemaText;
  private long schemaFields;

  /** Prepares one read, which ends at that file. */
  public IcebergHistory(MetadataFile current, Storage storage, ReadScope scope) {
    this.current = current;
    this.storage = storage;
    this.branch = scope.branch();
    this.scope = scope;
  }

  public Result firstRead() {
    if (scope.wantsEveryCommit() && !scope.fullHistory() && hasExpiredCommits()) {
      return new IcebergHistory(current, storage, scope.withFullHistory(true)).firstRead();
    }
    return scope.fullHistory() ? fromOldestFile(true) : finish(reportInitial(current, true), true);
  }

  private boolean hasExpiredCommits() {
    Snapshot oldest = null;
    for (Snapshot snapshot : current.snapshots().ancestry(current.snapshots().head(branch))) {
      oldest = snapshot;
    }
    return oldest != null && oldest.hadParent();
  }

  /** For a table created after the last read, whose whole history is new. */
  public Result fromBeginning() {
    return fromOldestFile(false);
  }

  public Result since(IcebergFacts cursor, List<Warning> warnings) {
    activityWarning = warnings.stream().filter(ActivityFinder::raises).findAny().orElse(null);
    MetadataLog log = MetadataLog.to(current, cursor, branch, storage);
    return follow(cursor, log.files(), !log.reachesCursor());
  }

  /** For a table now watched on another branch. That branch's past is not reported. */
  public Result onOtherBranch(IcebergFacts cursor) {
    report(LayoutChanges.since(cursor, current, true), List.of());
    long head = current.snapshots().head(branch);
    return finish(facts(current, new SnapshotClassifier(current, storage), head, null), true);
  }

  /** The activity according to the current file alone. */
  public Activity activity() {
    return new ActivityFinder(current, branch, new SnapshotClassifier(current, storage))
        .at(current.snapshots().head(branch), null);
  }

  private Result fromOldestFile(boolean withPastSchemas) {
    List<MetadataLog.Entry> files = MetadataLog.to(current, null, branch, storage).files();
    // Clean-up deletes the oldest files first, so growing steps soon find one that exists.
    for (int i = 0; i < files.size(); i += 1 + i / 4) {
      IcebergFacts start =
          MetadataLog.read(files.get(i), current, storage)
              .filter(file -> !file.isPlaceholder())
              .map(file -> reportInitial(file, withPastSchemas))
              .orElse(null);
      if (start != null) {
        return follow(start, files.subList(i + 1, files.size()), false);
      }
    }
    return finish(reportInitial(current, withPastSchemas), true);
  }

  private IcebergFacts reportInitial(MetadataFile file, boolean withPastSchemas) {
    SnapshotClassifier classifier = new SnapshotClassifier(file, storage);
    BranchWalk walk = new BranchWalk(file, branch, classifier);
    boolean all = walk.reportRecent(scope.recentCommits());
    if (withPastSchemas) {
      report(LayoutChanges.upTo(file), walk.entries());
    } else {
      Instant at = file.oldestTime();
      List<HistoryEntry> initial =
          new ArrayList<>(List.of(new SchemaVersion(at, file.layout().schema())));
      if (!all) {
        initial.add(
            new Change.Gap(
                at, "the table already had a long history, so only its newest commits are listed"));
      }
      report(initial, walk.entries());
    }
    return facts(file, classifier, walk.head(), null);
  }

  private Result follow(IcebergFacts start, List<MetadataLog.Entry> files, boolean logIncomplete) {
    IcebergFacts facts = start;
    boolean filesLost = logIncomplete;
    int filesRead = 0;
    for (MetadataLog.Entry entry : files) {
      if (entry.canBeSkipped(facts)) {
        continue;
      }
      MetadataFile file = MetadataLog.read(entry, current, storage).orElse(null);
      if (file == null || file.isPlaceholder()) {
        filesLost |= file == null;
        continue;
      }
      if (!hasRoomFor(file, facts, filesLost)
          || (!scope.fullHistory() && filesRead++ == MAX_FILES)) {
        return finish(facts, false);
      }
      facts = reportFile(facts, file, filesLost);
      filesLost = false;
      if (!isAtHead(facts, file)) {
        return finish(facts, false);
      }
    }
    if (!hasRoomFor(current, facts, filesLost)) {
      return finish(facts, false);
    }
    facts = reportFile(facts, current, filesLost);
    return finish(facts, isAtHead(facts, current));
  }

  private boolean isAtHead(IcebergFacts facts, MetadataFile file) {
    return BranchWalk.headOf(facts) == file.snapshots().head(branch);
  }

  private boolean hasRoomFor(MetadataFile file, IcebergFacts facts, boolean filesLost) {
    if (scope.fullHistory() || history.isEmpty()) {
      return true;
    }
    List<TableSchema> next = schemasIn(LayoutChanges.since(facts, file, filesLost));
    return history.size() < MAX_ENTRIES
        && schemaText + textOf(next) <= Limits.SCHEMA_TEXT
        && schemaFields + fieldsOf(next) <= Limits.FIELDS;
  }

  private IcebergFacts reportFile(IcebergFacts from, MetadataFile written, boolean filesLost) {
    SnapshotClassifier classifier = new SnapshotClassifier(written, storage);
    MetadataFile file = MissingParents.inferAfter(from, written, classifier);
    BranchWalk walk = new BranchWalk(file, branch, classifier);
    boolean whole =
        walk.since(from, scope.fullHistory() ? Integer.MAX_VALUE : MAX_ENTRIES - history.size());
    // A catalog that keeps no metadata log, such as Nessie, has no files to lose.
    if (filesLost
        && !file.log().isEmpty()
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
    IcebergFacts facts = facts(file, classifier, walk.head(), from);
    return whole ? facts : facts.withUpdatedAt(walk.reportedUntil());
  }

  /** Whether the file numbers show that only the commits found happened in between. */
  private static boolean onlyCommitsBetween(IcebergFacts from, MetadataFile file, int commits) {
    var earlier = MetadataFileName.parse(Locations.name(from.metadataLocation()));
    return MetadataFileName.parse(file.name())
        .flatMap(later -> earlier.map(later::commitsSince))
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
      MetadataFile file, SnapshotClassifier classifier, long head, @Nullable IcebergFacts known) {
    ActivityFinder finder = new ActivityFinder(file, branch, classifier);
    Activity activity = finder.at(head, known);
    boolean sameData = known != null && known.activity().lastData().equals(activity.lastData());
    activityWarning = finder.warning().orElse(sameData ? activityWarning : null);
    TableLayout layout = file.layout();
    Snapshot newest = file.snapshots().find(head);
    return new IcebergFacts(
        file.location(),
        file.updatedAt(),
        file.tableUuid(),
        file.tableLocation(),
        file.formatVersion(),
        head == Snapshot.NONE ? null : Long.toString(head),
        newest == null || newest.sequenceNumber() < 1 ? null : newest.sequenceNumber(),
        layout.schemaDigest(),
        layout.partitionSpec(),
        layout.sortOrder(),
        activity,
        file.sizeAt(head),
        layout.ids(),
        file.ruleProperties());
  }

  private Result finish(IcebergFacts facts, boolean complete) {
    List<Warning> warnings = new ArrayList<>();
    if (activityWarning != null) {
      warnings.add(activityWarning);
    }
    if (!branch.equals(Snapshots.MAIN) && current.snapshots().head(branch) == Snapshot.NONE) {
      warnings.add(
          new Warning(
              "missing_branch",
              "The table has no branch `%s`, so it counts as having no data. Check the rule's branch."
                  .formatted(branch)));
    }
    return new Result(facts, history, warnings, complete);
  }
}
