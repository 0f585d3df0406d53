package io.bergwatch.signal.freshness;

import static io.bergwatch.model.table.LastChange.Bound.AT_MOST;
import static io.bergwatch.model.table.LastChange.Bound.EXACT;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Warning;
import io.bergwatch.signal.freshness.rhythm.Rhythm;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FreshnessTest {
  private static final Instant SIX = Instant.parse("2026-03-02T06:00:00Z");
  private static final FreshnessRule HOURLY = hourly(FreshnessClock.DATA);

  private static FreshnessRule hourly(FreshnessClock clock) {
    return new FreshnessRule(new Expectation.MaxAge(Duration.ofHours(1)), clock, null);
  }

  private static Instant minute(long minute) {
    return SIX.plus(Duration.ofMinutes(minute));
  }

  private static Activity changed(LastChange.Bound bound, Instant at) {
    return Activity.of(new LastChange(bound, at));
  }

  private static Freshness judge(
      Activity activity, Freshness previous, FreshnessRule rule, Instant now) {
    return Freshness.judge(activity, previous, rule, Rhythm.Unknown.NO_LOADS, now, now);
  }

  @ParameterizedTest
  @CsvSource({
    "EXACT, 60, FRESH",
    "EXACT, 61, STALE",
    "AT_MOST, 60, UNKNOWN",
    "AT_MOST, 61, STALE",
    "NONE, 60, FRESH",
    "NONE, 61, STALE"
  })
  void aBoundCanProveStaleAndNeverFresh(LastChange.Bound bound, int age, Verdict verdict) {
    assertThat(judge(changed(bound, SIX), null, HOURLY, minute(age)).verdict()).isEqualTo(verdict);
  }

  @Test
  void onlyAReadThatBeganAfterTheDeadlineProvesStale() {
    assertThat(
            Freshness.judge(
                    changed(EXACT, SIX),
                    null,
                    HOURLY,
                    Rhythm.Unknown.NO_LOADS,
                    minute(59),
                    minute(90))
                .verdict())
        .isEqualTo(Verdict.FRESH);
  }

  @Test
  void withNoRuleATableIsMeasuredAndNotJudged() {
    Freshness freshness = judge(changed(EXACT, SIX), null, null, minute(600));
    assertThat(freshness.verdict()).isNull();
    assertThat(freshness.data().age(minute(600))).hasHours(10);
  }

  @Test
  void aRulePicksItsClock() {
    Activity idle =
        new Activity(
            new LastChange(EXACT, SIX),
            new LastChange(EXACT, SIX),
            new LastChange(EXACT, minute(100)),
            0,
            9,
            null);
    assertThat(judge(idle, null, HOURLY, minute(101)).verdict()).isEqualTo(Verdict.STALE);
    assertThat(judge(idle, null, hourly(FreshnessClock.COMMIT), minute(101)).verdict())
        .isEqualTo(Verdict.FRESH);
  }

  @Test
  void aTimeInTheFutureCountsFromWhenItWasFirstSeen() {
    Activity tomorrow = changed(EXACT, minute(1_440));
    Freshness first = judge(tomorrow, null, HOURLY, SIX);
    assertThat(first.data().age(SIX)).isZero();
    assertThat(first.warnings()).map(Warning::code).containsExactly("clock_skew");
    assertThat(judge(tomorrow, first, HOURLY, minute(61)).verdict()).isEqualTo(Verdict.STALE);
  }

  @Test
  void saysWhatTheCommitsSinceWere() {
    LastChange last = new LastChange(EXACT, minute(10));
    assertThat(
            FreshnessMessages.lastChange(
                new Activity(last, last, last, 14, 0, null), FreshnessClock.DATA))
        .isEqualTo("last data 2026-03-02 06:10 UTC; the 14 commits since were compaction");
    assertThat(
            FreshnessMessages.lastChange(
                new Activity(last, last, last, 1, 1, null), FreshnessClock.DATA))
        .endsWith("the 2 commits since were compaction or empty");
    assertThat(FreshnessMessages.lastChange(changed(AT_MOST, SIX), FreshnessClock.COMMIT))
        .isEqualTo("last commit 2026-03-02 06:00 UTC or earlier");
  }
}
