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
 * Finds a period, then the weekly pauses, then how late a load may be. Each step takes a median or
 * asks that something recur, which is what keeps past outages from becoming normal.
 */
final class Learner {
  /** No table is late sooner: a streaming job takes minutes to restart. */
  private static final long SHORTEST_WAIT = 5 * MINUTE;

  /** The slack is at least this many times the usual scatter of the silences. */
  private static final int SCATTERS = 8;

  private static final int SILENCES_FOR_SCATTER = 21;

  /** A delay is a habit once it was reached this often among the recent loads. */
  private static final int RECURRENCES = 5;

  private static final double HEADROOM = 2.5;
  private static final long RECENT_TIME = 2 * WEEK;
  private static final int RECENT_LOADS = 21;

  /** A silence that overshoots a pause by more is an outage, or a habit of its own. */
  private static final long WIDEST_EDGE = 3 * HOUR;

  private final Expectation.Auto rule;
  private final long period;
  private final long leastSlack;
  private final Timeline loads;

  private Learner(Timeline commits, Expectation.Auto rule) {
    this.rule = rule;
    this.period = Periods.of(commits);
    Timeline all = Periods.loads(commits, period);
    this.leastSlack =
        LongStream.of(
                SHORTEST_WAIT - period,
                Math.min(period / 2, 30 * MINUTE),
                period / 4,
                SCATTERS * all.latestSilences(SILENCES_FOR_SCATTER).scatter())
            .max()
            .orElseThrow();
    this.loads = sinceItSpedUp(all, period + leastSlack);
  }

  static Rhythm learn(Timeline commits, Expectation.Auto rule) {
    return commits.silences().size() < Periods.FEWEST_SILENCES
        ? tooFew(commits)
        : new Learner(commits, rule).learn();
  }

  private Rhythm learn() {
    if (loads.silences().size() < Periods.FEWEST_SILENCES) {
      return tooFew(loads);
    }
    ZoneId zone = requireNonNullElse(rule.zone(), ZoneOffset.UTC);
    Week week = new Week(zone, List.of());
    boolean provisional = false;
    if (period <= 2 * DAY) {
      Sightings sightings = new Sightings(loads, period, period + leastSlack, zone);
      long seen = sightings.seconds();
      if (seen < timeNeeded()) {
        return new Rhythm.Unknown(
            "loads over %s, and it takes %s"
                .formatted(RhythmWords.span(seen), RhythmWords.span(timeNeeded())));
      }
      week = sightings.week();
      provisional = seen < 2 * WEEK;
    }
    Cadence cadence = new Cadence(period, leastSlack, week, margin(week), provisional, rule);
    long slack = Math.max(leastSlack, (long) (HEADROOM * habitualDelay(cadence)));
    return cadence.withSlack(RhythmWords.roundUp(period + slack) - period);
  }

  private static Rhythm tooFew(Timeline loads) {
    return new Rhythm.Unknown(
        "%s, and it takes %d"
            .formatted(
                Text.count(loads.silences().size() + 1L, "load"), Periods.FEWEST_SILENCES + 1));
  }

  /** One long silence of a slow table may be a weekend or an outage. */
  private long timeNeeded() {
    if (period <= Periods.LONGEST_FAST) {
      return 3 * DAY;
    }
    boolean steady = loads.latestSilences(Integer.MAX_VALUE).largest(1) <= period + leastSlack;
    return steady ? WEEK : 2 * WEEK;
  }

  /** Single loads with long silences between them, for longer than a weekend, are a former pace. */
  private static Timeline sinceItSpedUp(Timeline loads, long usualSilence) {
    List<Silence> silences = loads.silences();
    int newest = silences.size() - 1;
    for (int index = newest; index >= 0; index--) {
      Silence silence = silences.get(index);
      if (silence.length() <= usualSilence || loads.loadBefore(index) >= usualSilence / 4) {
        newest = index - 1;
      } else if (newest - index + 1 >= RECURRENCES
          && silences.get(newest).end() - silence.start() > 3 * DAY) {
        return loads.after(newest);
      }
    }
    return loads;
  }

  private long margin(Week week) {
    if (week.pauses().isEmpty()) {
      return 0;
    }
    LongStream.Builder edges = LongStream.builder();
    for (Silence silence : recentSilences()) {
      long due = week.local(silence.start() + period);
      long end = week.local(silence.end());
      Pause pause = week.pauseFrom(due);
      long edge = Math.max(pause.start() - due, Math.abs(end - pause.end()));
      if (silence.length() > period + leastSlack && pause.start() < end && edge <= WIDEST_EDGE) {
        edges.add(edge);
      }
    }
    return (long) (HEADROOM * Sample.of(edges.build()).upperQuartile());
  }

  private long habitualDelay(Cadence cadence) {
    return Sample.of(
            recentSilences().stream()
                .filter(silence -> silence.length() > period)
                .mapToLong(cadence::delayOf))
        .reachedBy(RECURRENCES);
  }

  private List<Silence> recentSilences() {
    List<Silence> all = loads.silences();
    int from = Math.max(0, all.size() - RECENT_LOADS);
    while (from > 0 && all.get(from - 1).end() > loads.end() - RECENT_TIME) {
      from--;
    }
    return all.subList(from, all.size());
  }
}
