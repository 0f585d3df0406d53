package io.bergwatch.signal.freshness.rhythm;

import java.util.stream.LongStream;

/** Finds the usual time from one load to the next. A load may be a burst of many commits. */
final class Periods {
  static final long MINUTE = 60;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;
  static final long WEEK = 7 * DAY;
  static final long MONTH = 30 * DAY + 12 * HOUR;

  /** A table with a period up to this shows its nights within days. */
  static final long LONGEST_FAST = 3 * HOUR;

  /** Fewer silences than this show no period. */
  static final int FEWEST_SILENCES = 4;

  /** A burst is at most this part of the silence that follows it. */
  private static final int BURST_RATIO = 8;

  /** So many of the latest loads decide, so a slower pace is taken up after half as many. */
  private static final int LATEST = 9;

  private static final long[] CUSTOMARY = {
    MINUTE,
    2 * MINUTE,
    5 * MINUTE,
    10 * MINUTE,
    15 * MINUTE,
    20 * MINUTE,
    30 * MINUTE,
    HOUR,
    2 * HOUR,
    3 * HOUR,
    4 * HOUR,
    6 * HOUR,
    8 * HOUR,
    12 * HOUR,
    DAY,
    2 * DAY,
    WEEK,
    2 * WEEK,
    MONTH
  };

  private Periods() {}

  /** The timeline must have {@link #FEWEST_SILENCES}. */
  static long of(Timeline commits) {
    long longest = commits.latestSilences(Integer.MAX_VALUE).largest(FEWEST_SILENCES);
    for (long shortest = longest; shortest >= MINUTE; shortest /= 2) {
      Timeline loads = commits.coarsened(shortest);
      if (areBursts(loads)) {
        return customary(startToStart(loads(commits, startToStart(loads))));
      }
    }
    return customary(commits.latestSilences(LATEST).median());
  }

  /** The commits as loads of that period. */
  static Timeline loads(Timeline commits, long period) {
    return commits.coarsened(period / 4);
  }

  /** A backfill can go on for days before it is taken for a faster pace. */
  private static boolean areBursts(Timeline loads) {
    long silence = loads.latestSilences(LATEST).median();
    Sample lengths = loads.latest(LATEST, loads::loadBefore);
    return lengths.upperQuartile() * BURST_RATIO <= silence
        && loads.loadBefore(loads.silences().size()) <= 3 * Math.max(silence, DAY);
  }

  private static long startToStart(Timeline loads) {
    return loads.latestSilences(LATEST).median() + loads.latest(LATEST, loads::loadBefore).median();
  }

  /** Schedules are written by people, so 58 minutes is an hour. */
  private static long customary(long period) {
    return LongStream.of(CUSTOMARY)
        .filter(round -> Math.abs(round - period) <= round / 8)
        .findFirst()
        .orElse(period);
  }
}
