package io.bergwatch.source.iceberg;

import org.jspecify.annotations.Nullable;

/**
 * The parts of a snapshot that the monitor uses. A missing number is {@link #NONE}.
 *
 * @param counters what the summary alone says about changed rows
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
    /** The counters state that nothing was added or deleted. */
    NO_CHANGE,
    /** Only totals, which must be compared with the parent's. */
    TOTALS,
    /** Only totals, all zero, as iceberg-rust before 0.8 wrote them for real appends. */
    ZERO_TOTALS,
    ABSENT
  }

  boolean isReplace() {
    return "replace".equals(operation);
  }

  boolean needsManifestList() {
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

  /** PyIceberg's expiry removes the parent id, but the totals still show the earlier rows. */
  boolean hadParent() {
    if (parentId != NONE) {
      return true;
    }
    if (counters == Counters.CHANGE && !isReplace()) {
      return addedRecords != NONE && totalRecords > addedRecords;
    }
    return totalRecords > 0 || totalDataFiles > 0 || (isReplace() && counters == Counters.CHANGE);
  }

  static @Nullable Long orNull(long count) {
    return count == NONE ? null : count;
  }
}
