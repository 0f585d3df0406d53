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

/** Compares the current metadata file with the cursor, and reads the history in between. */
final class IcebergReader {
  record Result(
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

  IcebergReader(
      @Nullable Pointer pointer, @Nullable TableFacts cursor, Storage storage, ReadScope scope) {
    this.pointer = pointer;
    this.cursor = cursor;
    this.known = cursor == null ? null : cursor.iceberg();
    this.storage = storage;
    this.scope = scope;
    this.file = pointer == null ? null : pointer.metadata();
  }

  /** The current metadata file, read on first use. Null if the table has none. */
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

  Result read(boolean deltaTable) {
    boolean sameBranch = cursor == null || cursor.branch().equals(scope.branch());
    if (pointer == null && sameBranch) {
      return new Result(known, List.of(), knownWarnings(), true);
    }
    List<Warning> warnings = new ArrayList<>(pointer == null ? List.of() : pointer.warnings());
    MetadataFile current = file();
    if (current == null || current.isPlaceholder()) {
      return new Result(current == null ? null : known, List.of(), warnings, true);
    }
    List<MetadataFile> candidates = pointer == null ? List.of() : pointer.candidates();
    if (sameBranch && cursorIsOneOf(candidates)) {
      // Returning to the predecessor would report a rollback that may not have happened.
      return new Result(
          withCandidateBounds(requireNonNull(known), candidates), List.of(), warnings, true);
    }
    List<HistoryEntry> history = new ArrayList<>();
    IcebergHistory.Result result = historyOf(current, deltaTable, history);
    history.addAll(result.history());
    warnings.addAll(result.warnings());
    return new Result(
        result.complete() ? withCandidateBounds(result.facts(), candidates) : result.facts(),
        history,
        warnings,
        result.complete());
  }

  boolean isKnownTable(MetadataFile current) {
    return known != null
        && (known.tableUuid() == null
            || current.tableUuid() == null
            || known.tableUuid().equals(current.tableUuid()));
  }

  private IcebergHistory.Result historyOf(
      MetadataFile current, boolean deltaTable, List<HistoryEntry> recreation) {
    IcebergHistory history = new IcebergHistory(current, storage, scope);
    if (cursor == null) {
      return history.firstRead();
    }
    if (known == null) {
      return history.fromBeginning();
    }
    if (isKnownTable(current)) {
      return cursor.branch().equals(scope.branch())
          ? history.since(withoutDoubtfulTimes(known), cursor.warnings())
          : history.onOtherBranch(known);
    }
    IcebergHistory.Result result = history.fromBeginning();
    // A converter may create a new Iceberg table each time, so only Delta's table id counts.
    if (!deltaTable || cursor.delta() == null) {
      recreation.add(
          new Change.Recreation(
              result.history().get(0).at(), known.tableUuid(), current.tableUuid()));
    }
    return result;
  }

  /** The bounds from competing files are replaced, since this read may know which file won. */
  private IcebergFacts withoutDoubtfulTimes(IcebergFacts facts) {
    boolean doubtful =
        knownWarnings().stream().anyMatch(warning -> warning.code().equals(Pointer.AMBIGUOUS));
    return doubtful ? facts.withActivity(facts.activity().withLastLoad(null)) : facts;
  }

  private List<Warning> knownWarnings() {
    return requireNonNull(cursor).warnings().stream()
        .filter(warning -> !DeltaReader.isDeltaWarning(warning))
        .toList();
  }

  private boolean cursorIsOneOf(List<MetadataFile> candidates) {
    return known != null
        && candidates.stream()
            .anyMatch(candidate -> candidate.location().equals(known.metadataLocation()));
  }

  /** Any candidate may be the current file. If their times differ, only a bound is known. */
  private IcebergFacts withCandidateBounds(IcebergFacts facts, List<MetadataFile> candidates) {
    Activity activity = facts.activity();
    for (MetadataFile candidate : candidates) {
      activity =
          activity.combine(
              new IcebergHistory(candidate, storage, scope).activity(), IcebergReader::upperBound);
    }
    return facts.withActivity(activity);
  }

  private static LastChange upperBound(LastChange one, LastChange other) {
    if (one.equals(other) || (one.bound() == Bound.NONE && other.bound() == Bound.NONE)) {
      return one;
    }
    return new LastChange(Bound.AT_MOST, one.at().isAfter(other.at()) ? one.at() : other.at());
  }
}
