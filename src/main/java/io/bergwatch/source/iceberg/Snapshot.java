package io.bergwatch.source.iceberg;

import io.bergwatch.model.table.Change;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a snapshot that the monitor uses. A missing number is {@link #NONE}.
 *
 * @param parentInferred whether the parent is known only from the sequence numbers
 * @param byJavaLibrary whether Iceberg's Java library wrote it, whose counters can be trusted
 * @param counters what the summary alone says about changed rows
 */
@RecordBuilder
record Snapshot(
    long id,
    long parentId,
    boolean parentInferred,
    long sequenceNumber,
    long millis,
    int schemaId,
    @Nullable String operation,
    @Nullable String engine,
    @Nullable String jobId,
    boolean byJavaLibrary,
    Counters counters,
    long addedRecords,
    long deletedRecords,
    long positionDeletes,
    long totalRecords,
    long totalDataFiles,
    long totalDeleteFiles,
    long totalBytes)
    implements SnapshotBuilder.With {

  static final int NONE = -1;

  enum Counters {
    /** Something was added or deleted. */
    CHANGE,
    /** The counters state that nothing was added or deleted. */
    NO_CHANGE,
    /** Only totals, or totals and counts of zero. */
    TOTALS,
    /** Only totals, all zero, as iceberg-rust before 0.8 wrote them for real appends. */
    ZERO_TOTALS,
    ABSENT
  }

  boolean isReplace() {
    return "replace".equals(operation);
  }

  /** Whether it is an append or an overwrite that added rows, or whose summary does not say. */
  boolean mayBeLoad() {
    boolean canAdd = !isReplace() && !"delete".equals(operation);
    return canAdd
        && (addedRecords > 0
            || needsManifestList()
            || (addedRecords == NONE && totalRecords == NONE && counters == Counters.CHANGE));
  }

  /** Whether the summary does not settle what the snapshot did to the rows. */
  boolean needsManifestList() {
    return isReplace()
        ? !byJavaLibrary
        : counters != Counters.CHANGE && counters != Counters.NO_CHANGE;
  }

  Snapshot following(long parent) {
    return withParentId(parent).withParentInferred(true);
  }

  boolean totalsDifferFrom(Snapshot other) {
    return differ(totalRecords, other.totalRecords)
        || differ(totalDataFiles, other.totalDataFiles)
        || differ(totalDeleteFiles, other.totalDeleteFiles);
  }

  private static boolean differ(long one, long other) {
    return one != NONE && other != NONE && one != other;
  }

  /** Nessie and PyIceberg's expiry remove the parent id, but the counters still show the past. */
  boolean hadParent() {
    if (parentId != NONE || deletedRecords > 0) {
      return true;
    }
    if (!hasUsableTotals()) {
      return sequenceNumber > 1
          || totalDataFiles > 0
          || (isReplace() && counters == Counters.CHANGE);
    }
    if (counters == Counters.CHANGE && !isReplace()) {
      return addedRecords != NONE && totalRecords > addedRecords;
    }
    boolean first = counters == Counters.TOTALS && sequenceNumber == 1;
    return !first && (totalRecords > 0 || totalDataFiles > 0 || counters == Counters.CHANGE);
  }

  /** Whether its counters say that the table was empty before, as for CREATE OR REPLACE. */
  boolean startsFromNothing() {
    return hasUsableTotals() && !hadParent();
  }

  /** The total of records that its parent must have had; {@link #NONE} if that is not known. */
  long recordsBefore() {
    boolean known =
        hasUsableTotals()
            && (counters != Counters.CHANGE || addedRecords != NONE || deletedRecords != NONE);
    return known ? totalRecords - Math.max(0, addedRecords) + Math.max(0, deletedRecords) : NONE;
  }

  private boolean hasUsableTotals() {
    return totalRecords != NONE && counters != Counters.ZERO_TOTALS;
  }

  Change.Commit toCommit(Instant at, Change.Effect effect) {
    return new Change.Commit(
        at,
        Long.toString(id),
        parentId == NONE ? null : Long.toString(parentId),
        operation,
        effect,
        orNull(addedRecords),
        orNull(deletedRecords),
        orNull(positionDeletes),
        orNull(totalRecords),
        engine,
        jobId);
  }

  static @Nullable Long orNull(long count) {
    return count == NONE ? null : count;
  }
}
