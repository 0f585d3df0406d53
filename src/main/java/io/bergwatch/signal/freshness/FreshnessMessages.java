package io.bergwatch.signal.freshness;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Warning;
import io.bergwatch.signal.freshness.rhythm.Rhythm;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Says when a table last changed, and what it has been doing since. */
public final class FreshnessMessages {
  /** {@code last data 2026-03-02 06:10 UTC; the 14 commits since were compaction}. */
  public static String lastChange(Activity activity, FreshnessClock clock) {
    LastChange last = clock.lastChangeIn(activity);
    String what = Text.code(clock);
    String when =
        switch (last.bound()) {
          case EXACT -> "last " + what + " " + Text.time(last.at());
          case AT_MOST -> "last " + what + " " + Text.time(last.at()) + " or earlier";
          case NONE -> "no " + what + " since the table began, " + Text.time(last.at());
        };
    if (clock == FreshnessClock.LOAD && last.at().isBefore(activity.lastData().at())) {
      return when + "; rows were only deleted since";
    }
    return clock == FreshnessClock.COMMIT ? when : when + commitsSince(activity);
  }

  /** {@code expected every 1 h}. */
  public static String expectation(Expectation expectation, Rhythm rhythm) {
    if (expectation instanceof Expectation.Auto auto) {
      if (!(rhythm instanceof Rhythm.Unknown)) {
        return "expected " + rhythm.describe();
      }
      return auto.fallback() == null
          ? rhythm.describe()
          : "expected every " + Text.span(auto.fallback()) + " until its rhythm is learned";
    }
    return expectation(expectation);
  }

  /** The same, whatever was learned. */
  public static String expectation(Expectation expectation) {
    if (expectation instanceof Expectation.Auto) {
      return "expected in its learned rhythm";
    }
    if (expectation instanceof Expectation.Due due) {
      return "expected in the %s before \"%s\" %s"
          .formatted(Text.span(due.within()), due.schedule().cron(), due.schedule().zone());
    }
    return "expected every " + Text.span(((Expectation.MaxAge) expectation).age());
  }

  /** {@code no new data for 3 h, 2 h past its deadline}. */
  static String overdue(Freshness freshness, FreshnessSignal.MissedDeadline missed, Instant now) {
    ClockReading last = freshness.reading(missed.clock());
    return "no %s for %s%s, %s past its deadline"
        .formatted(
            missed.clock() == FreshnessClock.COMMIT ? "commit" : "new data",
            last.claimed().bound() == LastChange.Bound.AT_MOST ? "at least " : "",
            Text.since(last.countsFrom(), now),
            Text.since(missed.deadline(), now));
  }

  /** The freshness of a table with no finding. The reason is why a signal cannot tell, if so. */
  public static String describe(Freshness freshness, @Nullable String reason, Instant now) {
    String deleted =
        "; rows were deleted " + Text.since(freshness.data().countsFrom(), now) + " ago";
    String lastData =
        freshness
            .loadBeforeDeletes()
            .map(load -> lastArrival(load, now) + deleted)
            .orElseGet(() -> lastArrival(freshness.data(), now));
    Instant deadline = freshness.deadline();
    if (reason != null) {
      return lastData + "; " + reason;
    }
    if (freshness.verdict() == null) {
      return lastData + "; no freshness rule applies";
    }
    if (deadline == null) {
      return lastData + (freshness.stillLearning() ? "; its rhythm is not learned yet" : "");
    }
    if (freshness.verdictAt(now) != Verdict.FRESH) {
      return now.isAfter(deadline)
          ? "its deadline passed %s ago, and it has not been read since"
              .formatted(Text.since(deadline, now))
          : lastData + "; it cannot be proved fresh";
    }
    return lastData
        + (deadline.isAfter(now) ? "; next due in " + Text.since(now, deadline) : "; next due now");
  }

  private static String lastArrival(ClockReading last, Instant now) {
    String age = Text.since(last.countsFrom(), now);
    return switch (last.claimed().bound()) {
      case EXACT -> "new data arrived " + age + " ago";
      case AT_MOST -> "new data arrived " + age + " ago or earlier";
      case NONE -> "it has had no data in its " + age;
    };
  }

  static Warning onlyDeletes(ClockReading load) {
    String message =
        "No rows were added since %s: only deletes keep the table fresh. If it should get new rows, set clock: load under freshness in its rule.";
    return new Warning("only_deletes", message.formatted(Text.time(load.countsFrom())));
  }

  private static String commitsSince(Activity activity) {
    int total = activity.maintenanceSince() + activity.emptySince();
    if (total == 0) {
      return "";
    }
    String commits =
        total == 1
            ? "; the commit since was "
            : "; the " + Text.count(total, "commit") + " since were ";
    if (activity.emptySince() == 0) {
      return commits + "compaction";
    }
    return commits + (activity.maintenanceSince() == 0 ? "empty" : "compaction or empty");
  }
}
