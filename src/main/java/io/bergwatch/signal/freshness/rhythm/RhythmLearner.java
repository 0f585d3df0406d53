package io.bergwatch.signal.freshness.rhythm;

import static io.bergwatch.signal.freshness.rhythm.Periods.DAY;
import static io.bergwatch.signal.freshness.rhythm.Periods.HOUR;
import static io.bergwatch.signal.freshness.rhythm.Periods.MINUTE;
import static io.bergwatch.signal.freshness.rhythm.Periods.WEEK;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.signal.freshness.Expectation;
import io.bergwatch.support.text.Text;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Finds the period, then the weekly pauses, then how late a load may be. Each step uses a median or
 * requires repetition, so that past outages are not learned as normal.
 */
final class RhythmLearner {
  /** The shortest possible deadline, because a streaming job takes minutes to restart. */
  private static final long MIN_DEADLINE = 5 * MINUTE;

  /** The slack is at least this many times the median deviation of the gaps. */
  private static final int SLACK_DEVIATIONS = 8;

  private static final int GAPS_FOR_DEVIATION = 21;

  /** A delay counts as normal once this many recent loads had it. */
  private static final int MIN_RECURRENCES = 5;

  private static final double HEADROOM = 2.5;
  private static final long RECENT_TIME = 2 * WEEK;
  private static final int RECENT_LOADS = 21;

  /** A gap that differs from a pause by more than this is an outage, or a separate pause. */
  private static final long MAX_PAUSE_OFFSET = 3 * HOUR;

  private final Expectation.Auto rule;
  private final long period;
  private final long minSlack;
  private final CommitTimeline loads;

  private RhythmLearner(CommitTimeline commits, Expectation.Auto rule) {
    this.rule = rule;
    this.period = Periods.of(commits);
    CommitTimeline all = Periods.loads(commits, period);
    this.minSlack =
        LongStream.of(
                MIN_DEADLINE - period,
                Math.min(period / 2, 30 * MINUTE),
                period / 4,
                SLACK_DEVIATIONS * all.latestGaps(GAPS_FOR_DEVIATION).medianDeviation())
            .max()
            .orElseThrow();
    this.loads = sinceLastSpeedUp(all, period + minSlack);
  }

  static Rhythm learn(CommitTimeline commits, Expectation.Auto rule) {
    return commits.gaps().size() < Periods.MIN_GAPS
        ? tooFewLoads(commits)
        : new RhythmLearner(commits, rule).learn();
  }

  private Rhythm learn() {
    if (loads.gaps().size() < Periods.MIN_GAPS) {
      return tooFewLoads(loads);
    }
    ZoneId zone = requireNonNullElse(rule.zone(), ZoneOffset.UTC);
    WeeklyPauses week = new WeeklyPauses(zone, List.of());
    boolean provisional = false;
    if (period <= 2 * DAY) {
      WeeklyActivity activity = new WeeklyActivity(loads, period, period + minSlack, zone);
      long observed = activity.observedSeconds();
      if (observed < minHistory()) {
        return new Rhythm.Unknown(
            "loads over %s, and it takes %s"
                .formatted(RhythmFormatter.span(observed), RhythmFormatter.span(minHistory())));
      }
      week = activity.week();
      provisional = observed < 2 * WEEK;
    }
    LearnedRhythm rhythm =
        new LearnedRhythm(period, minSlack, week, margin(week), provisional, rule);
    long slack = Math.max(minSlack, (long) (HEADROOM * recurringDelay(rhythm)));
    return rhythm.withSlack(RhythmFormatter.roundUp(period + slack) - period);
  }

  private static Rhythm tooFewLoads(CommitTimeline loads) {
    return new Rhythm.Unknown(
        "%s, and it takes %d"
            .formatted(Text.count(loads.gaps().size() + 1L, "load"), Periods.MIN_GAPS + 1));
  }

  /** A slow table needs more history: one long gap may be a weekend or an outage. */
  private long minHistory() {
    if (period <= Periods.MAX_FAST_PERIOD) {
      return 3 * DAY;
    }
    boolean steady = loads.latestGaps(Integer.MAX_VALUE).largest(1) <= period + minSlack;
    return steady ? WEEK : 2 * WEEK;
  }

  /** Drops an earlier, slower schedule: single loads and long gaps for more than a weekend. */
  private static CommitTimeline sinceLastSpeedUp(CommitTimeline loads, long maxNormalGap) {
    List<Gap> gaps = loads.gaps();
    int newest = gaps.size() - 1;
    for (int index = newest; index >= 0; index--) {
      Gap gap = gaps.get(index);
      if (gap.length() <= maxNormalGap || loads.loadLengthBefore(index) >= maxNormalGap / 4) {
        newest = index - 1;
      } else if (newest - index + 1 >= MIN_RECURRENCES
          && gaps.get(newest).end() - gap.start() > 3 * DAY) {
        return loads.after(newest);
      }
    }
    return loads;
  }

  private long margin(WeeklyPauses week) {
    if (week.pauses().isEmpty()) {
      return 0;
    }
    LongStream.Builder offsets = LongStream.builder();
    for (Gap gap : recentGaps()) {
      long due = week.local(gap.start() + period);
      long end = week.local(gap.end());
      Pause pause = week.pauseAtOrAfter(due);
      long offset = Math.max(pause.start() - due, Math.abs(end - pause.end()));
      if (gap.length() > period + minSlack && pause.start() < end && offset <= MAX_PAUSE_OFFSET) {
        offsets.add(offset);
      }
    }
    return (long) (HEADROOM * DurationSample.of(offsets.build()).upperQuartile());
  }

  private long recurringDelay(LearnedRhythm rhythm) {
    return DurationSample.of(
            recentGaps().stream().filter(gap -> gap.length() > period).mapToLong(rhythm::delayOf))
        .reachedBy(MIN_RECURRENCES);
  }

  private List<Gap> recentGaps() {
    List<Gap> all = loads.gaps();
    int from = Math.max(0, all.size() - RECENT_LOADS);
    while (from > 0 && all.get(from - 1).end() > loads.end() - RECENT_TIME) {
      from--;
    }
    return all.subList(from, all.size());
  }
}
