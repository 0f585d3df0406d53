package io.bergwatch.signal.freshness.rhythm;

import static io.bergwatch.signal.freshness.rhythm.Periods.DAY;
import static io.bergwatch.signal.freshness.rhythm.Periods.WEEK;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last four weeks in steps of five minutes, laid over each other to find the weekly pauses. */
final class Sightings {
  private enum Seen {
    BUSY,
    SILENT
  }

  private static final long SLOT = 300;
  private static final int SLOTS_A_DAY = (int) (DAY / SLOT);
  private static final int SLOTS_A_WEEK = (int) (WEEK / SLOT);

  private static final int WORKING_DAYS = 5;

  /** A longer silence is no weekly pause, and hides whether there are any. */
  private static final long LONGEST_PAUSE = 6 * DAY;

  /** More than two a day are chance, at a time when loads are sparse. Only long ones then count. */
  private static final int MOST_PAUSES = 14;

  private static final long WHOLE_NIGHT = 10 * Periods.HOUR;

  private final Week clocks;
  private final long shortestPause;
  private final long origin;
  private final @Nullable Seen[] slots = new Seen[(int) (Arrivals.HORIZON / SLOT) + SLOTS_A_WEEK];

  private final int[] busy = new int[SLOTS_A_WEEK];
  private final int[] silent = new int[SLOTS_A_WEEK];
  private long seconds;

  /** Silences no longer than {@code usualSilence} are part of being busy. */
  Sightings(Timeline loads, long period, long usualSilence, ZoneId zone) {
    clocks = new Week(zone, List.of());
    shortestPause = Math.max(3 * SLOT, period * 3 / 4);
    long end = clocks.local(loads.end());
    origin = end - Week.secondOfWeek(end) - Arrivals.HORIZON;
    seconds = loads.end() - loads.start();
    mark(loads.start(), loads.end(), Seen.BUSY);
    for (Silence silence : loads.silences()) {
      if (silence.length() > LONGEST_PAUSE) {
        mark(silence.start(), silence.end(), null);
        seconds -= silence.length();
      } else if (silence.length() > usualSilence) {
        // Half a period on, it is clear that the next load is not the last one, come late.
        mark(silence.start() + period / 2, silence.end(), Seen.SILENT);
      }
    }
    // The outages of a slow table last for days, so two of them often share a day of the week.
    tally(period > Periods.LONGEST_FAST ? 4 : 3);
  }

  private void mark(long from, long until, @Nullable Seen seen) {
    Arrays.fill(slots, slot(from), Math.max(slot(from), slot(until)), seen);
  }

  private int slot(long time) {
    return (int)
        Math.max(0, Math.min(slots.length, (clocks.local(time) - origin + SLOT / 2) / SLOT));
  }

  /** For how long the table was seen at work, the time before the four weeks included. */
  long seconds() {
    return seconds;
  }

  Week week() {
    BitSet paused = new BitSet();
    for (int slot = 0; slot < SLOTS_A_WEEK; slot++) {
      if (isPaused(slot)) {
        paused.set(slot);
      }
    }
    int firstBusy = paused.nextClearBit(0);
    if (firstBusy == SLOTS_A_WEEK) {
      return clocks;
    }
    // A pause that runs through Sunday night is one, not two.
    paused.clear(0, firstBusy);
    paused.set(SLOTS_A_WEEK, SLOTS_A_WEEK + firstBusy);
    List<Pause> pauses = new ArrayList<>();
    for (int from = paused.nextSetBit(0); from >= 0; ) {
      int until = paused.nextClearBit(from);
      if ((until - from) * SLOT >= shortestPause) {
        pauses.add(new Pause(from * SLOT, until * SLOT));
      }
      from = paused.nextSetBit(until);
    }
    if (pauses.size() > MOST_PAUSES) {
      pauses.removeIf(pause -> pause.length() < WHOLE_NIGHT);
    }
    return new Week(clocks.zone(), pauses);
  }

  /**
   * One silence is an outage; at the same time in most weeks, it is a habit. Until a time has been
   * seen twice, working days speak for each other, and what is in doubt counts as a pause.
   */
  private boolean isPaused(int slot) {
    if (busy[slot] + silent[slot] >= 2) {
      return silent[slot] > busy[slot];
    }
    if (slot / SLOTS_A_DAY >= WORKING_DAYS) {
      return busy[slot] == 0;
    }
    int lead = 0;
    for (int day = 0; day < WORKING_DAYS; day++) {
      int sameTime = day * SLOTS_A_DAY + slot % SLOTS_A_DAY;
      lead += silent[sameTime] - busy[sameTime];
    }
    return lead >= 0;
  }

  /** Counts the latest sightings of each time of the week. */
  private void tally(int weeksThatVote) {
    for (int week = slots.length - SLOTS_A_WEEK; week >= 0; week -= SLOTS_A_WEEK) {
      for (int slot = 0; slot < SLOTS_A_WEEK; slot++) {
        Seen seen = slots[week + slot];
        if (seen != null && busy[slot] + silent[slot] < weeksThatVote) {
          (seen == Seen.BUSY ? busy : silent)[slot]++;
        }
      }
    }
  }
}
