package io.bergwatch.signal.volume;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Change;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How many rows a table has, and its recent peak.
 *
 * @param hidden rows that Iceberg's total counts besides, because delete files removed them;
 *     negative if the writer's total is too low
 * @param lostAt since when too many of {@code peak} are missing; the peak stays for that long
 */
record RowCount(long rows, long hidden, long peak, Instant peakAt, @Nullable Instant lostAt) {
  private static final Duration PEAK_RETENTION = Duration.ofDays(1);

  static RowCount of(long total, Instant at) {
    return new RowCount(total, 0, total, at, null);
  }

  /** After a commit that changed rows, and left Iceberg's total at that. */
  RowCount changed(Change.Commit commit, long total, Instant at, VolumeRule rule) {
    long added = requireNonNullElse(commit.addedRecords(), 0L);
    long removed =
        requireNonNullElse(commit.deletedRecords(), 0L)
            + requireNonNullElse(commit.positionDeletes(), 0L);
    boolean onlyAdds = "append".equals(commit.operation()) && removed == 0;
    if (!totalsAddUp() || (onlyAdds && total - hidden < rows + added)) {
      // Some writers' totals restart, so only the commit's own counts can be used.
      long left = Math.max(0, rows + added - removed);
      return changedTo(left, total - left, at, rule);
    }
    // The files that went may have held the hidden rows: to assume so can only hide a loss.
    long stillHidden = Math.max(0, hidden - requireNonNullElse(commit.deletedRecords(), 0L));
    long nowHidden =
        Math.min(total, stillHidden + requireNonNullElse(commit.positionDeletes(), 0L));
    return changedTo(total - nowHidden, nowHidden, at, rule);
  }

  boolean totalsAddUp() {
    return hidden >= 0;
  }

  RowCount changedTo(long left, long nowHidden, Instant at, VolumeRule rule) {
    if (left >= peak) {
      return new RowCount(left, nowHidden, left, at, null);
    }
    boolean newFall = lostAt == null && (rows == peak || at.isAfter(peakAt.plus(PEAK_RETENTION)));
    return new RowCount(left, nowHidden, newFall ? rows : peak, newFall ? at : peakAt, lostAt)
        .under(rule, at);
  }

  /** After compaction, which lowers the total by rows that delete files had removed before. */
  RowCount recounted(long total) {
    if (!totalsAddUp()) {
      return new RowCount(rows, total - rows, peak, peakAt, lostAt);
    }
    long stillHidden = Math.min(hidden, Math.max(0, total - rows));
    long left = total - stillHidden;
    return new RowCount(left, stillHidden, peak + left - rows, peakAt, lostAt);
  }

  /** Judged by that rule, at that time. */
  RowCount under(VolumeRule rule, Instant at) {
    Integer maxDrop = rule.maxDropPercent();
    boolean lost = maxDrop != null && 100.0 * (peak - rows) > (double) maxDrop * peak;
    return new RowCount(rows, hidden, peak, peakAt, lost ? requireNonNullElse(lostAt, at) : null);
  }

  RowCount accepted(Instant at) {
    return new RowCount(rows, hidden, rows, at, null);
  }

  /** Treats a loss that is older than {@link #PEAK_RETENTION} as intended. */
  RowCount withoutOldLoss(Instant now) {
    return lostAt != null && now.isAfter(lostAt.plus(PEAK_RETENTION)) ? accepted(lostAt) : this;
  }
}
