package io.bergwatch.signal.freshness.rhythm;

import static io.bergwatch.signal.freshness.rhythm.Periods.DAY;
import static io.bergwatch.signal.freshness.rhythm.Periods.WEEK;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** A table's weekly pauses, in the local time of a zone, ordered by their start. */
record WeeklyPauses(ZoneId zone, List<Pause> pauses) {
  /** The epoch was a Thursday. */
  private static final long EPOCH_IN_WEEK = 3 * DAY;

  static long secondOfWeek(long localTime) {
    return Math.floorMod(localTime + EPOCH_IN_WEEK, WEEK);
  }

  /** The local time in the zone, as epoch seconds. */
  long local(long time) {
    return time + zone.getRules().getOffset(Instant.ofEpochSecond(time)).getTotalSeconds();
  }

  long toEpochSecond(long localTime) {
    return LocalDateTime.ofEpochSecond(localTime, 0, ZoneOffset.UTC).atZone(zone).toEpochSecond();
  }

  /** The current or next pause at that local time. There must be at least one pause. */
  Pause pauseAtOrAfter(long localTime) {
    long monday = localTime - secondOfWeek(localTime);
    for (long week = monday - WEEK; ; week += WEEK) {
      for (Pause pause : pauses) {
        if (week + pause.end() > localTime) {
          return new Pause(week + pause.start(), week + pause.end());
        }
      }
    }
  }

  /** Moves a due time that is in a pause, widened by the margins, to the end of that pause. */
  long postponePastPauses(long time, long earlyMargin, long lateMargin) {
    if (pauses.isEmpty()) {
      return time;
    }
    long local = local(time);
    long due = local;
    Pause pause = pauseAtOrAfter(local - lateMargin);
    // The margins can join pauses. The count ends the loop if they cover the whole week.
    for (int i = 0; i < pauses.size() && pause.start() - earlyMargin <= due; i++) {
      due = pause.end() + lateMargin;
      pause = pauseAtOrAfter(pause.end());
    }
    return due == local ? time : toEpochSecond(due);
  }
}
