package io.bergwatch.signal.freshness.rhythm;

import static io.bergwatch.signal.freshness.rhythm.Periods.DAY;
import static io.bergwatch.signal.freshness.rhythm.Periods.HOUR;

import io.bergwatch.signal.freshness.Expectation;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Optional;

/**
 * A rhythm that was learned.
 *
 * @param period from one load to the next
 * @param slack how much later than that a load may come
 * @param margin how much earlier than usual a pause may begin, and how much later it may end
 * @param provisional whether some times of the week have not been seen twice yet
 */
record Cadence(
    long period, long slack, Week week, long margin, boolean provisional, Expectation.Auto rule)
    implements Rhythm {
  /** After this, the weeks since outvote those before. */
  private static final long SETTLING_AFTER_CLOCK_CHANGE = 15 * DAY;

  @Override
  public Optional<Instant> lateAfter(Instant lastLoad) {
    long load = lastLoad.getEpochSecond();
    boolean pausesMoved =
        rule.zone() == null
            && !week.pauses().isEmpty()
            && ClockChanges.between(load - SETTLING_AFTER_CLOCK_CHANGE, load + 4 * DAY, null);
    long due = dueAfter(load, margin + (pausesMoved ? HOUR : 0));
    // Neighbouring zones change some hours apart, and a cron job may sit out the repeated hour.
    boolean hourLonger = ClockChanges.between(load - 4 * HOUR, due + 4 * HOUR, rule.zone());
    return Optional.of(Instant.ofEpochSecond(due + slack + (hourLonger ? HOUR : 0)));
  }

  @Override
  public Optional<Duration> fixedLimit() {
    return Optional.of(Duration.ofSeconds(period + slack)).filter(limit -> week.pauses().isEmpty());
  }

  @Override
  public String describe() {
    return RhythmWords.describe(this);
  }

  /** How long after it was due the load came that ended this silence. */
  long delayOf(Silence silence) {
    return silence.end() - dueAfter(silence.start(), margin);
  }

  private long dueAfter(long load, long lateMargin) {
    long earlyMargin = lateMargin + Math.max(0, slack - period / 2);
    long due = week.postponed(load + period, earlyMargin, lateMargin);
    while (rule.skip().contains(dateOf(due))) {
      due = week.postponed(dayAfter(due), earlyMargin, lateMargin);
    }
    return due;
  }

  private LocalDate dateOf(long time) {
    return LocalDate.ofEpochDay(Math.floorDiv(week.local(time), DAY));
  }

  /** When a load that falls on a holiday is due instead. */
  private long dayAfter(long due) {
    long local = week.local(due);
    long midnight = local - Math.floorMod(local, DAY) + DAY;
    return week.absolute(period < DAY ? midnight + period : local + DAY);
  }

  Cadence withSlack(long wider) {
    return new Cadence(period, wider, week, margin, provisional, rule);
  }
}
