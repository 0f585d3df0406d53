package io.bergwatch.source.history;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.LastChange.Bound;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.iceberg.IcebergHistory;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides how the current metadata file relates to the cursor, and reads accordingly. */
final class IcebergSide {
  record Reading(
      @Nullable IcebergFacts facts,
      List<HistoryEntry> history,
      List<Warning> warnings,
      boolean complete) {}

  private final @Nullable Pointer pointer;
  private final @Nullable TableFacts cursor;
  private final @Nullable IcebergFacts known;
  private final Storage storage;
  private final ReadScope scope;
  private @Nullable MetadataFile file;

  IcebergSide(
      @Nullable Pointer pointer, @Nullable TableFacts cursor, Storage storage, ReadScope scope) {
    this.pointer = pointer;
    this.cursor = cursor;
    this.known = cursor == null ? null : cursor.iceberg();
    this.storage = storage;
    this.scope = scope;
    this.file = pointer == null ? null : pointer.metadata();
  }

  /** The current metadata file, which is read on first need. Null when the table has none. */
  @Nullable MetadataFile file() {
    String location =
        pointer != null
            ? pointer.metadataLocation()
            : known != null ? known.metadataLocation() : null;
    if (file == null && location != null) {
      file = MetadataFile.read(storage, location);
    }
    return file;
  }

  Reading read(boolean deltaTable) {
    boolean sameBranch = cursor == null || cursor.branch().equals(scope.branch());
    if (pointer == null && sameBranch) {
      return new Reading(known, List.of(), knownWarnings(), true);
    }
    List<Warning> warnings = new ArrayList<>(pointer == null ? List.of() : pointer.warnings());
    MetadataFile current = file();
    if (current == null || current.isPlaceholder()) {
      return new Reading(current == null ? null : known, List.of(), warnings, true);
    }
    List<MetadataFile> rivals = pointer == null ? List.of() : pointer.rivals();
    if (sameBranch && standsOnOneOf(rivals)) {
      // Going back to the predecessor would report as undone what may well stand.
      return new Reading(unsettled(requireNonNull(known), rivals), List.of(), warnings, true);
    }
    List<HistoryEntry> history = new ArrayList<>();
    IcebergHistory.Result result = historyOf(current, deltaTable, history);
    history.addAll(result.history());
    warnings.addAll(result.warnings());
    return new Reading(
        result.complete() ? unsettled(result.facts(), rivals) : result.facts(),
        history,
        warnings,
        result.complete());
  }

  private IcebergHistory.Result historyOf(
      MetadataFile current, boolean deltaTable, List<HistoryEntry> opening) {
    IcebergHistory history = historyTo(current);
    if (cursor == null) {
      return history.firstSight();
    }
    if (known == null) {
      return history.fromBeginning();
    }
    if (known.tableUuid() == null
        || current.tableUuid() == null
        || known.tableUuid().equals(current.tableUuid())) {
      return cursor.branch().equals(scope.branch())
          ? history.since(known, cursor.warnings())
          : history.onOtherBranch(known);
    }
    IcebergHistory.Result result = history.fromBeginning();
    // A converter may start a new Iceberg table at each conversion. Delta's table id is what
    // counts.
    if (!deltaTable || cursor.delta() == null) {
      opening.add(
          new Change.Recreation(
              result.history().get(0).at(), known.tableUuid(), current.tableUuid()));
    }
    return result;
  }

  private IcebergHistory historyTo(MetadataFile end) {
    return new IcebergHistory(
        end, storage, scope.branch(), scope.recentCommits(), scope.fullHistory());
  }

  private List<Warning> knownWarnings() {
    return requireNonNull(cursor).warnings().stream()
        .filter(warning -> !DeltaSide.isItsOwn(warning))
        .toList();
  }

  private boolean standsOnOneOf(List<MetadataFile> rivals) {
    return known != null
        && rivals.stream().anyMatch(rival -> rival.location().equals(known.metadataLocation()));
  }

  /** Any of the rivals may be the current file, so where they disagree only a bound is known. */
  private IcebergFacts unsettled(IcebergFacts facts, List<MetadataFile> rivals) {
    Activity activity = facts.activity();
    for (MetadataFile rival : rivals) {
      Activity other = historyTo(rival).activity();
      activity =
          new Activity(
              boundOfBoth(activity.lastData(), other.lastData()),
              boundOfBoth(activity.lastCommit(), other.lastCommit()),
              activity.maintenanceSince(),
              activity.emptySince(),
              activity.engine());
    }
    return facts.withActivity(activity);
  }

  private static LastChange boundOfBoth(LastChange one, LastChange other) {
    if (one.equals(other) || (one.bound() == Bound.NONE && other.bound() == Bound.NONE)) {
      return one;
    }
    return new LastChange(Bound.AT_MOST, one.at().isAfter(other.at()) ? one.at() : other.at());
  }
}
