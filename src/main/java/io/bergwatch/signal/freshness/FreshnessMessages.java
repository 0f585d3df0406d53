package io.bergwatch.signal.freshness;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.signal.freshness.rhythm.Rhythm;
import io.bergwatch.support.text.Text;

/** Says when a table last changed, and what it has been doing since. */
public final class FreshnessMessages {
  private FreshnessMessages() {}

  /** {@code last data 2026-03-02 06:10 UTC; the 14 commits since were compaction}. */
  public static String lastChange(Activity activity, FreshnessClock clock) {
    boolean data = clock == FreshnessClock.DATA;
    LastChange last = data ? activity.lastData() : activity.lastCommit();
    String what = data ? "data" : "commit";
    String when =
        switch (last.bound()) {
          case EXACT -> "last " + what + " " + Text.time(last.at());
          case AT_MOST -> "last " + what + " " + Text.time(last.at()) + " or earlier";
          case NONE -> "no " + what + " since the table began, " + Text.time(last.at());
        };
    return data ? when + commitsSince(activity) : when;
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
    if (expectation instanceof Expectation.Due due) {
      return "expected in the "
          + Text.span(due.within())
          + " before \""
          + due.schedule().cron()
          + "\" "
          + due.schedule().zone();
    }
    return "expected every " + Text.span(((Expectation.MaxAge) expectation).age());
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
