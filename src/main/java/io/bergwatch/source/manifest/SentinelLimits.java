package io.bergwatch.source.manifest;

import io.bergwatch.source.iceberg.Branch;
import io.bergwatch.support.Lazy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A time more than 24 hours after the commit that added its file is a sentinel, like 9999-12-31.
 */
final class SentinelLimits {
  private static final long ALLOWANCE = Duration.ofHours(24).toMillis();

  private final List<Branch.Commit> ancestry;
  private final Lazy<Map<Long, Integer>> depths = new Lazy<>(this::depths);

  private Branch.@Nullable Commit last;

  /** The ancestry is newest first, and not empty. */
  SentinelLimits(List<Branch.Commit> ancestry) {
    this.ancestry = ancestry;
  }

  private Map<Long, Integer> depths() {
    Map<Long, Integer> byId = new HashMap<>();
    for (int depth = 0; depth < ancestry.size(); depth++) {
      byId.putIfAbsent(ancestry.get(depth).snapshotId(), depth);
    }
    return byId;
  }

  /** The limit for a file whose snapshot has expired. */
  long current() {
    return ancestry.get(0).millis() + ALLOWANCE;
  }

  long of(long snapshotId) {
    // The files of one snapshot mostly follow each other.
    if (last == null || last.snapshotId() != snapshotId) {
      last = ancestry.get(depths.get().getOrDefault(snapshotId, 0));
    }
    return last.millis() + ALLOWANCE;
  }

  boolean hasExpired(long snapshotId) {
    return !depths.get().containsKey(snapshotId);
  }

  /** Of two snapshots that have not expired, the one that will expire first. */
  long older(long one, long other) {
    return depths.get().getOrDefault(one, 0) > depths.get().getOrDefault(other, 0) ? one : other;
  }
}
