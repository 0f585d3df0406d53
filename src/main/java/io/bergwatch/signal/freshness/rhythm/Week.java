package io.bergwatch.signal.freshness.rhythm;

import static io.bergwatch.signal.freshness.rhythm.Periods.DAY;
import static io.bergwatch.signal.freshness.rhythm.Periods.WEEK;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** The pauses that a table takes every week, by the clocks of a zone, in order of their start. */
record Week(ZoneId zone, List<Pause> pauses) {
  /** The epoch was a Thursday. */
  private static final long EPOCH_IN_WEEK = 3 * DAY;

  static long secondOfWeek(long localTime) {
    return Math.floorMod(localTime + EPOCH_IN_WEEK, WEEK);
  }

  /** What the zone's clocks show at that time, as if that were UTC. */
  long local(long time) {
    return time + zone.getRules().getOffset(Instant.ofEpochSecond(time)).getTotalSeconds();
  }

  long absolute(long localTime) {
    return LocalDateTime.ofEpochSecond(localTime, 0, ZoneOffset.UTC).atZone(zone).toEpochSecond();
  }

  /** The pause that is on at that local time, or else the next. There must be pauses. */
  Pause pauseFrom(long localTime) {
    long monday = localTime - secondOfWeek(localTime);
    for (long week = monday - WEEK; ; week += WEEK) {
      for (Pause pause : pauses) {
        if (week + pause.end() > localTime) {
          return new Pause(week + pause.start(), week + pause.end());
        }
      }
    }
  }

  /** When a load that would be due at that time is due, if pauses may be off by the margins. */
  long postponed(long time, long earlyMargin, long lateMargin) {
    if (pauses.isEmpty()) {
      return time;
    }
    long local = local(time);
    long due = local;
    Pause pause = pauseFrom(local - lateMargin);
    // Pauses that the margins join are one. The count ends a week in which they all are.
    for (int i = 0; i < pauses.size() && pause.start() - earlyMargin <= due; i++) {
      due = pause.end() + lateMargin;
      pause = pauseFrom(pause.end());
    }
    return due == local ? time : absolute(due);
  }
}
