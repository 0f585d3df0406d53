package io.bergwatch.source;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.event.Outage;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a catalog is down, or some of its tables fail by themselves. This is the one
 * definition of an outage; docs/guarantees.md states it.
 */
public final class OutageDetector {
  /** Fewer tables than this can each be broken in their own way. */
  private static final int MIN_TABLES = 3;

  /** This many tables that keep failing because of a server have one cause, among any number. */
  private static final int MANY_TABLES = 10;

  private record TableFailure(Problem problem, int times) {}

  /** Failures with no success between them. The times are those at which the requests began. */
  private record Streak(Problem problem, Instant since, Instant lastAt) {
    static Streak extend(@Nullable Streak streak, Problem problem, Instant at) {
      return new Streak(problem, streak == null ? at : streak.since, at);
    }
  }

  /** The tables that fail for one reason. All reasons that lie with a server count as one. */
  private static final class Group {
    int tables;
    int repeatedly;
    @Nullable Streak failures;
  }

  private final Map<TableName, TableFailure> failing = new HashMap<>();
  private final Map<Reason, Group> groups = new EnumMap<>(Reason.class);
  private int tables;
  private boolean catalogHasTables;
  private Duration tolerance = Policy.DEFAULT_POLL_INTERVAL;
  private boolean everAnswered;
  private @Nullable Streak loads;
  private @Nullable Streak listings;
  private @Nullable Outage inherited;
  private @Nullable Instant since;

  /** An outage that was reported before a restart stands until a request proves it over. */
  public OutageDetector(@Nullable Outage inherited) {
    this.inherited = inherited;
    this.since = inherited == null ? null : inherited.since();
  }

  /**
   * Names the tables that are polled here.
   *
   * @param tolerance how long every load may fail before that is an outage
   */
  public synchronized void watch(
      Set<TableName> watched, boolean catalogHasTables, Duration tolerance) {
    this.tables = watched.size();
    this.catalogHasTables = catalogHasTables;
    this.tolerance = tolerance;
    List.copyOf(failing.keySet()).stream()
        .filter(table -> !watched.contains(table))
        .forEach(table -> set(table, null));
  }

  /** A table was already failing when this replica took it over. */
  public synchronized void inherit(TableName table, Failure failure) {
    set(table, new TableFailure(failure.problem(), 2));
    Group group = groupOf(failure.problem());
    group.failures =
        requireNonNullElse(group.failures, Streak.extend(null, failure.problem(), failure.since()));
  }

  /** A listing that works says nothing about loads: catalogs can fail at those alone. */
  synchronized void listed() {
    everAnswered = true;
    listings = null;
    inherited = tables == 0 ? null : inherited;
  }

  synchronized void listingFailed(Problem problem, Instant startedAt) {
    listings = Streak.extend(listings, problem, startedAt);
  }

  synchronized void loaded(TableName table) {
    set(table, null);
    answered();
  }

  /** A load was throttled, and will be tried again before its table counts as failing. */
  synchronized void throttled(Problem problem, Instant startedAt) {
    loads = Streak.extend(loads, problem, startedAt);
  }

  /** Returns how many times in a row the table has now failed. */
  synchronized int failed(TableName table, Problem problem, Instant startedAt) {
    TableFailure before = failing.get(table);
    TableFailure failure = new TableFailure(problem, before == null ? 1 : before.times() + 1);
    set(table, failure);
    groupOf(problem).failures = Streak.extend(null, problem, startedAt);
    if (problem.code().shared()) {
      loads = Streak.extend(loads, problem, startedAt);
    } else {
      answered();
    }
    return failure.times();
  }

  private void answered() {
    everAnswered = true;
    loads = null;
    inherited = null;
  }

  /** Whether one more load would help to tell if the catalog is down, or is back. */
  public synchronized boolean inDoubt() {
    Group server = groups.get(Reason.SERVER_ERROR);
    return loads != null || listings != null || (server != null && server.tables > 0);
  }

  public synchronized boolean isFailing(TableName table) {
    return failing.containsKey(table);
  }

  /**
   * The outage at that time, if there is one.
   *
   * @param runningSince since when this process has run without a pause
   */
  public synchronized @Nullable Outage outage(Instant now, Instant runningSince) {
    Streak streak = catalogHasTables ? loads : listings;
    boolean total =
        streak != null && (!everAnswered || !now.isBefore(streak.since.plus(tolerance)));
    Streak cause = total ? streak : commonCause();
    if (cause == null && inherited != null) {
      return new Outage(inherited.problem(), inherited.since(), Duration.ZERO, inherited.total());
    }
    if (cause == null) {
      since = null;
      return null;
    }
    since = requireNonNullElse(since, total ? cause.since : now);
    Duration observed =
        Duration.between(Collections.max(List.of(since, runningSince)), cause.lastAt);
    return new Outage(
        cause.problem, since, observed.isNegative() ? Duration.ZERO : observed, total);
  }

  /** The outage that a table's problem is part of, if any. It is then not the table's to report. */
  @Nullable Outage explaining(Problem problem, Instant now) {
    Outage outage = outage(now, now);
    return outage != null && (problem.code().shared() || problem.code() == outage.problem().code())
        ? outage
        : null;
  }

  private @Nullable Streak commonCause() {
    Group largest = null;
    for (Map.Entry<Reason, Group> entry : groups.entrySet()) {
      Group group = entry.getValue();
      boolean shared = entry.getKey().shared();
      boolean majority = group.tables > tables / 2 && (shared || group.tables >= MIN_TABLES);
      boolean all = failing.size() >= Math.max(tables, MIN_TABLES);
      // One failure each is enough to keep an outage going, but not to start one.
      boolean many = shared && (since == null ? group.repeatedly : group.tables) >= MANY_TABLES;
      if ((majority || all || many) && group.tables > (largest == null ? 0 : largest.tables)) {
        largest = group;
      }
    }
    return largest == null ? null : largest.failures;
  }

  private void set(TableName table, @Nullable TableFailure failure) {
    count(failure == null ? failing.remove(table) : failing.put(table, failure), -1);
    count(failure, 1);
  }

  private void count(@Nullable TableFailure failure, int step) {
    if (failure != null) {
      Group group = groupOf(failure.problem());
      group.tables += step;
      group.repeatedly += failure.times() > 1 ? step : 0;
    }
  }

  private Group groupOf(Problem problem) {
    Reason reason = problem.code().shared() ? Reason.SERVER_ERROR : problem.code();
    return groups.computeIfAbsent(reason, any -> new Group());
  }
}
