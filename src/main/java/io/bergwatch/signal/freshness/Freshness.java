package io.bergwatch.signal.freshness;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.Key;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Warning;
import io.bergwatch.signal.freshness.rhythm.Rhythm;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's freshness as of one read.
 *
 * @param load null when it is the same as {@code data}
 * @param verdict null when no rule applies
 * @param deadline a read that begins after this, and finds no change, proves the table stale
 * @param onlyDeletes whether the table is fresh, and would be stale by its loads alone
 */
@RecordBuilder
public record Freshness(
    ClockReading data,
    @Nullable ClockReading load,
    ClockReading commit,
    @Nullable Verdict verdict,
    @Nullable Instant deadline,
    boolean onlyDeletes)
    implements FreshnessBuilder.With {

  public static final Key<Freshness> KEY = new Key<>("freshness", Freshness.class);

  /**
   * Judges a read.
   *
   * @param rhythm what was learned, for a rule that asks for it
   * @param startedAt when the read began: anything committed by then is in it
   * @param finishedAt when it ended: nothing in it can be newer
   */
  public static Freshness judge(
      Activity activity,
      @Nullable Freshness previous,
      @Nullable FreshnessRule rule,
      Rhythm rhythm,
      Instant startedAt,
      Instant finishedAt) {
    Function<FreshnessClock, ClockReading> read =
        clock ->
            ClockReading.of(
                clock.lastChangeIn(activity),
                previous == null ? null : previous.reading(clock),
                finishedAt);
    ClockReading load =
        activity.lastData().equals(activity.lastLoad()) ? null : read.apply(FreshnessClock.LOAD);
    Freshness measured =
        new Freshness(
            read.apply(FreshnessClock.DATA),
            load,
            read.apply(FreshnessClock.COMMIT),
            null,
            null,
            false);
    if (rule == null) {
      return measured;
    }
    ClockReading reading = measured.reading(rule.clock());
    Instant deadline = deadline(rule.expectation(), rhythm, reading.countsFrom()).orElse(null);
    Verdict verdict;
    if (deadline != null && startedAt.isAfter(deadline)) {
      verdict = Verdict.STALE;
    } else if (deadline == null && rule.expectation() instanceof Expectation.Auto) {
      verdict = Verdict.UNKNOWN;
    } else {
      verdict =
          reading.claimed().bound() == LastChange.Bound.AT_MOST ? Verdict.UNKNOWN : Verdict.FRESH;
    }
    return measured.withVerdict(verdict).withDeadline(deadline);
  }

  public ClockReading reading(FreshnessClock clock) {
    return switch (clock) {
      case DATA -> data;
      case COMMIT -> commit;
      case LOAD -> requireNonNullElse(load, data);
    };
  }

  /** The verdict, but no longer {@code FRESH} when the read after the deadline is overdue. */
  public @Nullable Verdict verdictAt(Instant now) {
    boolean lapsed = deadline != null && now.isAfter(deadline.plus(CatalogStatus.SLACK));
    return verdict == Verdict.FRESH && lapsed ? Verdict.UNKNOWN : verdict;
  }

  /** Whether the verdict is unknown because {@code max-age: auto} has too little history. */
  public boolean stillLearning() {
    return verdict == Verdict.UNKNOWN && deadline == null;
  }

  public Stream<Warning> warnings() {
    Optional<Warning> deletes =
        Optional.ofNullable(onlyDeletes ? load : null).map(FreshnessMessages::onlyDeletes);
    return Stream.of(data.skew().or(commit::skew), deletes).flatMap(Optional::stream);
  }

  /** The last load, if rows were only deleted after it. */
  Optional<ClockReading> loadBeforeDeletes() {
    return Optional.ofNullable(load).filter(last -> last.countsFrom().isBefore(data.countsFrom()));
  }

  static Optional<Instant> deadline(Expectation expectation, Rhythm rhythm, Instant lastChange) {
    if (expectation instanceof Expectation.Auto auto) {
      return rhythm
          .lateAfter(lastChange)
          .or(() -> Optional.ofNullable(auto.fallback()).map(lastChange::plus));
    }
    if (expectation instanceof Expectation.Due due) {
      return due.firstMissedBy(lastChange);
    }
    return Optional.of(lastChange.plus(((Expectation.MaxAge) expectation).age()));
  }
}
