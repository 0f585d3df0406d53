package io.bergwatch.source.manifest;

import io.bergwatch.model.manifest.NewestTime.Bound;
import io.bergwatch.model.manifest.TimeIndex.FileTimes;
import io.bergwatch.source.iceberg.PartitionField;
import io.bergwatch.source.manifest.TimeFormat.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest's entry proves about the event times in its data file.
 *
 * @param times null if the file has no real time: only nulls, or only sentinels
 * @param lastInstant no row is later; an upper bound that is the end of a period is just after this
 * @param timedRows how many of its rows provably have a real time
 * @param sentinel the earliest sentinel that was seen, if any
 */
record FileRange(
    @Nullable FileTimes times, long lastInstant, long timedRows, @Nullable Long sentinel) {
  private static final FileRange NO_TIMES = new FileRange(null, 0, 0, null);

  /** Times after the limit are sentinels. */
  static FileRange of(
      ManifestEntry file, ResolvedColumn time, List<PartitionField> spec, long limit) {
    int id = time.column().id();
    Range partition = null;
    for (PartitionField field : spec) {
      if (field.sourceId() == id) {
        Object value = file.partitionValue(field);
        if (value == null) {
          // Every transform turns null, and only null, into null.
          return NO_TIMES;
        }
        partition = narrower(partition, partitionRange(field, value, time.format()));
      }
    }
    Range lower = time.format().ofBound(file.lowerBound, false);
    Range upper = time.format().ofBound(file.upperBound, true);
    Long nulls = partition != null ? Long.valueOf(0) : file.nulls(id);
    if (file.rows == 0 || (upper == null && nulls != null && nulls == file.rows)) {
      return NO_TIMES;
    }
    Long oldest = later(lower, partition);
    if (oldest != null && oldest > limit) {
      return new FileRange(null, 0, 0, oldest);
    }
    if (upper != null && upper.from() > limit) {
      return withoutUpperBound(partition, oldest, limit, 0, upper.from());
    }
    long timedRows = nulls == null ? 0 : file.rows - nulls;
    if (partition != null && partition.from() == partition.to()) {
      return ofRange(partition, oldest, timedRows, null);
    }
    return upper == null
        ? withoutUpperBound(partition, oldest, limit, timedRows, null)
        : ofRange(upper, oldest, timedRows, null);
  }

  private static FileRange withoutUpperBound(
      @Nullable Range partition,
      @Nullable Long oldest,
      long limit,
      long timedRows,
      @Nullable Long sentinel) {
    return partition == null
        ? new FileRange(
            new FileTimes(Bound.UNKNOWN, limit, oldest, oldest), limit, timedRows, sentinel)
        : ofRange(partition, oldest, timedRows, sentinel);
  }

  /** The newest time lies in that range. */
  private static FileRange ofRange(
      Range newest, @Nullable Long oldest, long timedRows, @Nullable Long sentinel) {
    boolean exact = newest.from() == newest.to();
    long atLeast =
        oldest == null ? newest.from() : Math.min(newest.to(), Math.max(newest.from(), oldest));
    return new FileRange(
        new FileTimes(exact ? Bound.EXACT : Bound.AT_MOST, newest.to(), atLeast, oldest),
        exact ? newest.to() : newest.to() - 1,
        timedRows,
        sentinel);
  }

  private static @Nullable Range partitionRange(
      PartitionField field, Object value, TimeFormat format) {
    if (field.isIdentity()) {
      return format.ofValue(value);
    }
    return value instanceof Integer number ? format.ofPartition(field.transform(), number) : null;
  }

  private static @Nullable Range narrower(@Nullable Range one, @Nullable Range other) {
    return one == null || (other != null && other.to() - other.from() < one.to() - one.from())
        ? other
        : one;
  }

  private static @Nullable Long later(@Nullable Range one, @Nullable Range other) {
    Range later = one == null || (other != null && other.from() > one.from()) ? other : one;
    return later == null ? null : later.from();
  }
}
