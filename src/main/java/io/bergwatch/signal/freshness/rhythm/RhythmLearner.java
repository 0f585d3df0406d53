package io.bergwatch.signal.freshness.rhythm;

import static io.bergwatch.signal.freshness.rhythm.Periods.DAY;
import static io.bergwatch.signal.freshness.rhythm.Periods.HOUR;
import static io.bergwatch.signal.freshness.rhythm.Periods.MINUTE;
import static io.bergwatch.signal.freshness.rhythm.Periods.WEEK;
import static io.bergwatch.signal.freshness.rhythm.RhythmFormatter.roundUp;
import static io.bergwatch.signal.freshness.rhythm.RhythmFormatter.span;
import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.signal.freshness.Expectation;
import io.bergwatch.support.text.Text;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Finds the period, then the weekly pauses, then how late a load may be. Each step uses a median or
 * requires repetition, so that past outages are not learned as normal.
 */
record RhythmLearner(CommitTimeline loads, long period, int recentLoads, Expectation.Auto rule) {
  /** The shortest possible deadline, because a streaming job takes minutes to restart. */
  private static final long MIN_DEADLINE = 5 * MINUTE;

  /** The limit of an irregular job is this many times its longest normal gap. */
  private static final double HEADROOM = 2.5;

  static Rhythm learn(CommitTimeline commits, Expectation.Auto rule) {
    if (commits.gaps().size() < Periods.MIN_GAPS) {
      return tooFewLoads(commits);
    }
    long period = Periods.of(commits);
    int recent = Periods.recentLoads(commits, period);
    // Loads that are days apart may be those of a daily job that runs on certain days only.
    if (period > DAY
        && period < WeeklyActivity.MAX_PAUSE
        && new RhythmLearner(Periods.loads(commits, DAY), DAY, recent, rule).learn()
            instanceof LearnedRhythm daily
        && !daily.week().pauses().isEmpty()
        && !daily.irregular()) {
      return daily;
    }
    CommitTimeline loads = Periods.loads(commits, period).sinceSpeedUp(punctualLimit(period));
    return new RhythmLearner(loads, period, recent, rule).learn();
  }

  private static long punctualLimit(long period) {
    return Math.max(MIN_DEADLINE, period * 3 / 2);
  }

  private Rhythm learn() {
    if (loads.gaps().size() < Periods.MIN_GAPS) {
      return tooFewLoads(loads);
    }
    WeeklyPauses none = new WeeklyPauses(requireNonNullElse(rule.zone(), UTC), List.of());
    if (period > 2 * DAY) {
      return withSlack(none, 0, false);
    }
    List<Span> longGaps = loads.withoutGapsUnder(punctualLimit(period) + 1).gaps();
    long observed = loads.withoutGapsUnder(WeeklyActivity.MAX_PAUSE).timeOutsideGaps();
    // A slow table needs more history: one long gap may be a weekend or an outage.
    long needed =
        period <= Periods.MAX_FAST_PERIOD ? 3 * DAY : longGaps.isEmpty() ? WEEK : 2 * WEEK;
    if (observed < needed) {
      return new Rhythm.Unknown(span(observed) + " of loads, and it takes " + span(needed));
    }
    boolean provisional = observed < 2 * WEEK;
    List<Span> recent =
        longGaps.stream()
            .filter(gap -> gap.end() > loads.end() - Math.max(4 * WEEK, 90 * period))
            .toList();
    long candidates =
        recent.stream().filter(gap -> gap.length() > WeeklyActivity.minPause(period)).count();
    List<Span> pauses =
        provisional || candidates > 1
            ? new WeeklyActivity(loads, recent, period, none).pauses()
            : List.of();
    return pauses.isEmpty()
        ? withSlack(none, 0, provisional)
        : withPauses(new WeeklyPauses(none.zone(), pauses), recent, provisional);
  }

  /**
   * The gaps of an irregular table overlap by chance, but begin and end at other times each week.
   */
  private LearnedRhythm withPauses(WeeklyPauses week, List<Span> longGaps, boolean provisional) {
    long shortest = week.pauses().stream().mapToLong(Span::length).min().orElseThrow();

    long[] offsets =
        longGaps.stream()
            .filter(gap -> gap.length() > shortest / 2)
            .mapToLong(gap -> week.offsetFromPause(gap.start() + period, gap.end()))
            .toArray();
    long[] matching =
        LongStream.of(offsets)
            .filter(offset -> offset <= Math.min(tolerance(), shortest / 2))
            .toArray();
    LongStream newerHalf = LongStream.of(matching).skip(matching.length / 2);
    long margin =
        Math.min(tolerance(), (long) (HEADROOM * DurationSample.of(newerHalf).upperQuartile()));
    return provisional || 2 * matching.length >= Math.max(offsets.length, 3 * week.pauses().size())
        ? withSlack(week, margin, provisional)
        : withSlack(new WeeklyPauses(week.zone(), List.of()), 0, false);
  }

  /** How far from the edges of a pause a gap may begin and end, and still be that pause. */
  private long tolerance() {
    return period >= DAY ? period / 2 : 3 * HOUR;
  }

  /** A job is punctual; or is late or skips a run now and then; or often has longer gaps. */
  private LearnedRhythm withSlack(WeeklyPauses week, long margin, boolean provisional) {
    LearnedRhythm exact = new LearnedRhythm(period, 0, week, margin, false, provisional, rule);
    long[] delays =
        loads.gaps().stream()
            .mapToLong(gap -> isPause(gap, week) ? 0 : exact.delayOf(gap))
            .toArray();
    long punctual = punctualLimit(period) - period;
    long lenient = Math.max(punctual, period * 7 / 4);
    long nearMisses =
        LongStream.of(delays)
            .filter(delay -> delay > punctual * 0.6 && delay < period * 2.5)
            .count();
    long scatter = loads.latest(recentLoads, index -> Math.abs(delays[index])).median();
    boolean scattered = period >= MIN_DEADLINE && scatter > period / 4 + margin;
    long recurring = DurationSample.of(LongStream.of(delays)).reachedBy(recurrences(delays));
    boolean irregular = scattered || recurring > lenient;
    long slack = nearMisses >= 2 || scattered ? lenient : punctual;
    long limit = Math.max(period + slack, irregular ? (long) (HEADROOM * (period + recurring)) : 0);
    return new LearnedRhythm(
        period, roundUp(limit) - period, week, margin, irregular, provisional, rule);
  }

  private boolean isPause(Span gap, WeeklyPauses week) {
    return !week.pauses().isEmpty()
        && gap.length() > WeeklyActivity.minPause(period)
        && week.offsetFromPause(gap.start() + period, gap.end()) <= tolerance();
  }

  /**
   * A delay is normal after eight times, and one load in 200. If a fifth of loads is missed, three.
   */
  private int recurrences(long[] delays) {
    int count = Math.min(delays.length, recentLoads);
    long missed =
        LongStream.of(delays)
            .skip(delays.length - count)
            .sorted()
            .limit(count - 3L)
            .map(delay -> Math.max(0, delay + period / 2) / period)
            .sum();
    long all = delays.length + loads.timeOutsideGaps() / period;
    return 4 * missed >= count
        ? 3
        : (int) Math.max(Math.min(8, 2 + delays.length / 4), Math.min(all / 200, 30));
  }

  private static Rhythm tooFewLoads(CommitTimeline loads) {
    String count = Text.count(loads.gaps().size() + 1L, "load");
    return new Rhythm.Unknown(count + ", and it takes " + (Periods.MIN_GAPS + 1));
  }
}
