package io.bergwatch.source;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.event.Outage;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a catalog that is failing at large from tables that fail by themselves. */
public final class OutageDetector {
  /** Fewer tables than this may well be broken each in its own way. */
  private static final int FEW = 3;

  /** This many that keep failing for a reason that lies with a server have one cause. */
  private static final int MANY = 10;

  private record Trouble(Problem problem, int times) {}

  /** The tables that fail for one reason. */
  private static final class Tally {
    int tables;
    int repeatedly;
    Problem example;

    Tally(Problem example) {
      this.example = example;
    }
  }

  private final Map<TableName, Trouble> troubles = new HashMap<>();
  private final Map<Reason, Tally> tallies = new EnumMap<>(Reason.class);
  private int tables;
  private Duration patience = Duration.ZERO;
  private boolean everSucceeded;
  private @Nullable Outage streak;
  private @Nullable Instant since;

  /** An outage that was reported before stands until there is proof that it is over. */
  public OutageDetector(@Nullable Outage inherited) {
    streak = inherited;
  }

  /**
   * Names the tables that count.
   *
   * @param patience how long the catalog may give nothing but failures before that is an outage
   */
  public synchronized void watch(Set<TableName> watched, Duration patience) {
    this.tables = watched.size();
    this.patience = patience;
    List.copyOf(troubles.keySet()).stream()
        .filter(table -> !watched.contains(table))
        .forEach(table -> set(table, null));
  }

  /** A table was already failing when this replica took it over. */
  public synchronized void inherit(TableName table, Problem problem) {
    set(table, new Trouble(problem, 2));
  }

  public synchronized void succeeded(TableName table) {
    set(table, null);
    answered();
  }

  /** Returns how many times in a row the table has now failed. */
  public synchronized int failed(TableName table, Problem problem, Instant now) {
    Trouble before = troubles.get(table);
    Trouble trouble = new Trouble(problem, before == null ? 1 : before.times() + 1);
    set(table, trouble);
    if (problem.code().shared()) {
      refused(problem, now);
    }
    return trouble.times();
  }

  /** The catalog served a request. */
  public synchronized void answered() {
    everSucceeded = true;
    streak = null;
  }

  /** The catalog did not serve a request: a listing failed, or anything was throttled. */
  public synchronized void refused(Problem problem, Instant now) {
    streak = new Outage(problem, streak == null ? now : streak.since());
  }

  public synchronized @Nullable Outage outage(Instant now) {
    Problem cause = commonCause();
    Instant start = now;
    if (streak != null && (!everSucceeded || !now.isBefore(streak.since().plus(patience)))) {
      cause = requireNonNullElse(cause, streak.problem());
      start = streak.since();
    }
    if (cause == null) {
      since = null;
      return null;
    }
    since = requireNonNullElse(since, start);
    return new Outage(cause, since);
  }

  /** Whether a table's problem is part of an outage, and so not the table's to report. */
  public boolean explains(Problem problem, Instant now) {
    Outage outage = outage(now);
    return outage != null && (problem.code().shared() || problem.code() == outage.problem().code());
  }

  private @Nullable Problem commonCause() {
    Problem cause = null;
    int most = 0;
    for (Tally tally : tallies.values()) {
      boolean shared = tally.example.code().shared();
      boolean majority = tally.tables > tables / 2 && (shared || tally.tables >= FEW);
      boolean all = troubles.size() >= Math.max(tables, FEW);
      if (tally.tables > most && (majority || all || (shared && tally.repeatedly >= MANY))) {
        most = tally.tables;
        cause = tally.example;
      }
    }
    return cause;
  }

  private void set(TableName table, @Nullable Trouble trouble) {
    Trouble before = trouble == null ? troubles.remove(table) : troubles.put(table, trouble);
    if (before != null) {
      count(before, -1);
    }
    if (trouble != null) {
      count(trouble, 1).example = trouble.problem();
    }
  }

  private Tally count(Trouble trouble, int step) {
    Problem problem = trouble.problem();
    Tally tally = tallies.computeIfAbsent(problem.code(), code -> new Tally(problem));
    tally.tables += step;
    tally.repeatedly += trouble.times() > 1 ? step : 0;
    return tally;
  }
}
