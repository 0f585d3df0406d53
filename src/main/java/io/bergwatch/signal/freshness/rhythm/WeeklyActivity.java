package io.bergwatch.signal.freshness.rhythm;

import static io.bergwatch.signal.freshness.rhythm.Periods.DAY;
import static io.bergwatch.signal.freshness.rhythm.Periods.WEEK;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Overlays the last four weeks, in slots of five minutes, to find the weekly pauses. */
final class WeeklyActivity {
  private enum SlotState {
    ACTIVE,
    IDLE
  }

  private static final long SLOT = 300;
  private static final int SLOTS_PER_DAY = (int) (DAY / SLOT);
  private static final int SLOTS_PER_WEEK = (int) (WEEK / SLOT);

  private static final int WORKING_DAYS = 5;

  /** A longer gap is not a weekly pause, and says nothing about the pauses within it. */
  private static final long MAX_PAUSE = 6 * DAY;

  /** More than two pauses a day are caused by sparse loads. Only the long ones then count. */
  private static final int MAX_PAUSES = 14;

  private static final long MIN_LONG_PAUSE = 10 * Periods.HOUR;

  private final WeeklyPauses withoutPauses;
  private final long minPause;
  private final long origin;
  private final @Nullable SlotState[] slots =
      new SlotState[(int) (Arrivals.RETENTION / SLOT) + SLOTS_PER_WEEK];

  private final int[] active = new int[SLOTS_PER_WEEK];
  private final int[] idle = new int[SLOTS_PER_WEEK];
  private long observedSeconds;

  /** A gap of up to {@code maxNormalGap} counts as active time. */
  WeeklyActivity(CommitTimeline loads, long period, long maxNormalGap, ZoneId zone) {
    withoutPauses = new WeeklyPauses(zone, List.of());
    minPause = Math.max(3 * SLOT, period * 3 / 4);
    long end = withoutPauses.local(loads.end());
    origin = end - WeeklyPauses.secondOfWeek(end) - Arrivals.RETENTION;
    observedSeconds = loads.end() - loads.start();
    mark(loads.start(), loads.end(), SlotState.ACTIVE);
    for (Gap gap : loads.gaps()) {
      if (gap.length() > MAX_PAUSE) {
        mark(gap.start(), gap.end(), null);
        observedSeconds -= gap.length();
      } else if (gap.length() > maxNormalGap) {
        // After half a period, a load counts as the next one and not as a late previous one.
        mark(gap.start() + period / 2, gap.end(), SlotState.IDLE);
      }
    }
    // Outages of a slow table last days and often share a weekday, so more weeks are counted.
    countSlots(period > Periods.MAX_FAST_PERIOD ? 4 : 3);
  }

  private void mark(long from, long until, @Nullable SlotState state) {
    Arrays.fill(slots, slot(from), Math.max(slot(from), slot(until)), state);
  }

  private int slot(long time) {
    return (int)
        Math.max(0, Math.min(slots.length, (withoutPauses.local(time) - origin + SLOT / 2) / SLOT));
  }

  /** How long the table was observed, including the time before the four weeks. */
  long observedSeconds() {
    return observedSeconds;
  }

  WeeklyPauses week() {
    BitSet paused = new BitSet();
    for (int slot = 0; slot < SLOTS_PER_WEEK; slot++) {
      if (isPaused(slot)) {
        paused.set(slot);
      }
    }
    int firstActive = paused.nextClearBit(0);
    if (firstActive == SLOTS_PER_WEEK) {
      return withoutPauses;
    }
    // A pause that runs through Sunday night is one, not two.
    paused.clear(0, firstActive);
    paused.set(SLOTS_PER_WEEK, SLOTS_PER_WEEK + firstActive);
    List<Pause> pauses = new ArrayList<>();
    for (int from = paused.nextSetBit(0); from >= 0; ) {
      int until = paused.nextClearBit(from);
      if ((until - from) * SLOT >= minPause) {
        pauses.add(new Pause(from * SLOT, until * SLOT));
      }
      from = paused.nextSetBit(until);
    }
    if (pauses.size() > MAX_PAUSES) {
      pauses.removeIf(pause -> pause.length() < MIN_LONG_PAUSE);
    }
    return new WeeklyPauses(withoutPauses.zone(), pauses);
  }

  /**
   * A slot is a pause if it was idle in most weeks; once is an outage. If a slot was observed less
   * than twice, the other working days decide, and a tie counts as a pause.
   */
  private boolean isPaused(int slot) {
    if (active[slot] + idle[slot] >= 2) {
      return idle[slot] > active[slot];
    }
    if (slot / SLOTS_PER_DAY >= WORKING_DAYS) {
      return active[slot] == 0;
    }
    int idleMajority = 0;
    for (int day = 0; day < WORKING_DAYS; day++) {
      int sameTime = day * SLOTS_PER_DAY + slot % SLOTS_PER_DAY;
      idleMajority += idle[sameTime] - active[sameTime];
    }
    return idleMajority >= 0;
  }

  /** Counts the latest observations of each slot of the week. */
  private void countSlots(int maxWeeks) {
    for (int week = slots.length - SLOTS_PER_WEEK; week >= 0; week -= SLOTS_PER_WEEK) {
      for (int slot = 0; slot < SLOTS_PER_WEEK; slot++) {
        SlotState state = slots[week + slot];
        if (state != null && active[slot] + idle[slot] < maxWeeks) {
          (state == SlotState.ACTIVE ? active : idle)[slot]++;
        }
      }
    }
  }
}
