package io.bergwatch.source.iceberg;

import org.jspecify.annotations.Nullable;

/**
 * The few numbers that are kept of a snapshot. Each is {@link #NONE} where the writer gave none.
 *
 * @param counters what its summary says of its rows, taken by itself
 */
record Snapshot(
    long id,
    long parentId,
    long millis,
    int schemaId,
    @Nullable String operation,
    @Nullable String engine,
    Counters counters,
    long addedRecords,
    long deletedRecords,
    long positionDeletes,
    long totalRecords,
    long totalDataFiles,
    long totalDeleteFiles,
    long totalBytes) {

  static final int NONE = -1;

  enum Counters {
    /** Something was added or deleted. */
    CHANGE,
    /** They say outright that nothing was. */
    NO_CHANGE,
    /** Only totals, which mean something next to the parent's. */
    TOTALS,
    /** Only totals, all zero, as iceberg-rust before 0.8 wrote them for real appends. */
    ZERO_TOTALS,
    ABSENT
  }

  boolean isReplace() {
    return "replace".equals(operation);
  }

  /** Whether only its manifest list can tell what it did. */
  boolean isInDoubt() {
    return !isReplace() && (counters == Counters.ABSENT || counters == Counters.ZERO_TOTALS);
  }

  boolean totalsDifferFrom(Snapshot other) {
    return differ(totalRecords, other.totalRecords)
        || differ(totalDataFiles, other.totalDataFiles)
        || differ(totalDeleteFiles, other.totalDeleteFiles);
  }

  private static boolean differ(long one, long other) {
    return one != NONE && other != NONE && one != other;
  }

  /** PyIceberg's expiry removes the parent's id too, but the rows that it left give it away. */
  boolean hadParent() {
    if (parentId != NONE) {
      return true;
    }
    if (counters == Counters.CHANGE && !isReplace()) {
      return addedRecords != NONE && totalRecords > addedRecords;
    }
    return totalRecords > 0 || totalDataFiles > 0 || (isReplace() && counters == Counters.CHANGE);
  }

  static @Nullable Long known(long count) {
    return count == NONE ? null : count;
  }
}
