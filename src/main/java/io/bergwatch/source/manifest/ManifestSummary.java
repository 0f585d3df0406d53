package io.bergwatch.source.manifest;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.manifest.CalendarPeriod;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.model.manifest.TimeIndex;
import io.bergwatch.model.manifest.TimeIndex.FileTimes;
import org.jspecify.annotations.Nullable;

/** Adds up the files of one manifest to its line in a {@link TimeIndex}. */
final class ManifestSummary {
  private final SentinelLimits limits;
  private final ManifestQuery.TimeColumn rule;
  private final TouchedPeriods periods;
  private long groups;
  private long period;
  private long periodStart;
  private long periodEnd;
  private @Nullable Long newest;
  private @Nullable Long unboundedUntil;
  private @Nullable Long dependsOn;
  private @Nullable Long nextSentinel;

  ManifestSummary(ManifestQuery.TimeColumn rule, SentinelLimits limits) {
    this.rule = rule;
    this.limits = limits;
    this.periods = new TouchedPeriods(rule.lookback());
  }

  /** Returns the file's times as they are indexed; null if it has none. */
  @Nullable FileTimes add(FileRange file, long snapshotId) {
    FileTimes times = file.times();
    boolean unbounded = times != null && times.bound() == NewestTime.Bound.UNKNOWN;
    boolean doubtful = unbounded || file.sentinel() != null;
    boolean expired = doubtful && limits.hasExpired(snapshotId);
    if (doubtful && !expired) {
      dependsOn = dependsOn == null ? snapshotId : limits.older(dependsOn, snapshotId);
    } else if (file.sentinel() != null) {
      nextSentinel = Math.min(requireNonNullElse(nextSentinel, Long.MAX_VALUE), file.sentinel());
    }
    if (times == null) {
      return null;
    }
    if (unbounded && expired) {
      times =
          new FileTimes(
              times.bound(), FileTimes.UNTIL_NOW, times.newestAtLeast(), times.oldestAtLeast());
    }
    newest = Math.max(requireNonNullElse(newest, Long.MIN_VALUE), times.newestAtMost());
    if (unbounded || times.oldestAtLeast() == null) {
      unboundedUntil =
          Math.max(requireNonNullElse(unboundedUntil, Long.MIN_VALUE), times.newestAtMost());
    } else if (rule.period() != null) {
      periods.add(
          periodOf(Math.min(times.oldestAtLeast(), file.lastInstant()), rule.period()),
          periodOf(file.lastInstant(), rule.period()));
    }
    return times;
  }

  /** The files of one period mostly follow each other. */
  private long periodOf(long time, CalendarPeriod length) {
    if (time < periodStart || time >= periodEnd) {
      period = length.numberOf(time, rule.zone());
      periodStart = length.startOf(period, rule.zone()).toInstant().toEpochMilli();
      periodEnd = length.startOf(period + 1, rule.zone()).toInstant().toEpochMilli();
    }
    return period;
  }

  void add(FileGroup group) {
    groups |= group.bits;
  }

  TimeIndex.Manifest build(long id) {
    return new TimeIndex.Manifest(
        id, newest, groups, periods.toStored(), unboundedUntil, dependsOn, nextSentinel);
  }

  /**
   * Whether reading the manifest again would give the same line, although the limits have moved.
   */
  static boolean stillHolds(TimeIndex.Manifest manifest, SentinelLimits limits, boolean wentBack) {
    return (manifest.dependsOn() == null || !limits.hasExpired(manifest.dependsOn()))
        && (manifest.nextSentinel() == null || manifest.nextSentinel() > limits.current())
        && !(wentBack && manifest.newest() != null && manifest.newest() > limits.current());
  }
}
