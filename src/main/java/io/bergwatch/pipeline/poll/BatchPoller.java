package io.bergwatch.pipeline.poll;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.OutageDetector;
import io.bergwatch.source.PollResult;
import io.bergwatch.source.Throttling;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Lookup;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The polls of one catalog: each locates a batch, reads what changed, and reports the news. */
final class BatchPoller {
  private final Catalog catalog;
  private final PollerContext replica;
  private final OutageDetector outages;
  private final Throttling throttling;
  private final PollMeters meters;
  private final PollQueue timetable;
  private final Set<PollState> queuedAsUrgent = ConcurrentHashMap.newKeySet();
  private volatile boolean stopped;

  BatchPoller(
      Catalog catalog,
      PollerContext replica,
      OutageDetector outages,
      Throttling throttling,
      PollMeters meters) {
    this.catalog = catalog;
    this.replica = replica;
    this.outages = outages;
    this.throttling = throttling;
    this.meters = meters;
    this.timetable = new PollQueue(replica.clock(), this::pollBatch);
  }

  PollQueue timetable() {
    return timetable;
  }

  /** From here on nothing is reported: a read that is cut short says nothing about its table. */
  void stop() {
    stopped = true;
  }

  boolean stopped() {
    return stopped;
  }

  /** Polls one table ahead of its slot. */
  void pollSoon(PollState watch) {
    if (queuedAsUrgent.add(watch)) {
      timetable.addUrgent(
          () -> {
            queuedAsUrgent.remove(watch);
            poll(List.of(watch), true);
          });
    }
  }

  private void pollBatch(PollQueue.Batch batch) {
    long nextDue = Long.MAX_VALUE;
    try {
      nextDue = poll(batch.watches(), false);
    } finally {
      boolean decided = nextDue != Long.MAX_VALUE;
      timetable.finish(batch, decided ? nextDue : batch.rota.slotAfter(replica.clock().millis()));
    }
  }

  /** Returns when the first of the tables is due again; the greatest value if none was polled. */
  private long poll(List<PollState> watches, boolean urgent) {
    Instant startedAt = replica.now();
    Map<PollState, PollAttempt> visits = new LinkedHashMap<>();
    for (PollState watch : watches) {
      if (watch.begin(startedAt.toEpochMilli(), urgent)) {
        TableStatus status = replica.model().table(watch.key).orElse(null);
        visits.put(watch, new PollAttempt(watch.table, watch.policy(), status, startedAt));
      }
    }
    if (visits.isEmpty()) {
      return Long.MAX_VALUE;
    }
    Function<TableName, Lookup> lookups = PollAttempt.locate(catalog, visits.values());
    long nextDue = Long.MAX_VALUE;
    for (Map.Entry<PollState, PollAttempt> entry : visits.entrySet()) {
      PollState watch = entry.getKey();
      PollAttempt visit = entry.getValue();
      Lookup lookup = lookups.apply(watch.table);
      if (visits.size() > 1 && visit.needsFiles(lookup)) {
        timetable.addRead(
            () -> timetable.bringForward(watch.rota(), conclude(watch, visit, lookup)));
      } else {
        nextDue = Math.min(nextDue, conclude(watch, visit, lookup));
      }
    }
    return nextDue;
  }

  /** Ends one table's poll, and returns when it is due again. */
  private long conclude(PollState watch, PollAttempt visit, Lookup lookup) {
    PollResult reading = visit.read(lookup, catalog);
    Instant now = replica.now();
    long millis = now.toEpochMilli();
    if (stopped) {
      return Long.MAX_VALUE;
    }
    Problem problem = visit.problem(reading);
    if (problem == null) {
      throttling.served(watch.table);
      outages.succeeded(watch.table);
      return report(watch, visit, reading, false, now, watch.rota().slotAfter(millis));
    }
    if (problem.code() == Reason.THROTTLED) {
      Duration asked =
          reading instanceof PollResult.Failed failed ? failed.retryAfter() : Duration.ZERO;
      Optional<Duration> wait = throttling.turnedAway(watch.table, asked);
      if (wait.isPresent()) {
        meters.throttled();
        outages.refused(problem, now);
        watch.abandon();
        return millis + wait.get().toMillis();
      }
    }
    int failures = outages.failed(watch.table, problem, now);
    long nextDue = watch.rota().retryAfter(millis, problem.code().shared() ? failures : 1);
    return report(watch, visit, reading, outages.explains(problem, now), now, nextDue);
  }

  private long report(
      PollState watch,
      PollAttempt visit,
      PollResult reading,
      boolean widespread,
      Instant now,
      long nextDue) {
    meters.polled(reading);
    Event.Polled event =
        visit.report(reading, widespread, replica.model().snoozes(), now).orElse(null);
    if (event == null) {
      if (watch.settle(nextDue)) {
        pollSoon(watch);
      }
      return nextDue;
    }
    boolean more =
        event instanceof Event.Read read
            && read.observation() != null
            && !read.observation().complete();
    watch.reported(event.poll().revision(), more, now.toEpochMilli(), nextDue);
    var unused =
        send(event)
            .exceptionally(
                failure -> {
                  watch.abandon();
                  return null;
                });
    return nextDue;
  }

  private CompletableFuture<Void> send(Event.Polled event) {
    try {
      return replica.sender().apply(event);
    } catch (IllegalArgumentException e) {
      Problem tooLarge =
          new Problem(
              Reason.TOO_LARGE, e.getMessage() + ". Exclude the table, or slim its schema.");
      return replica.sender().apply(new Event.ReadFailed(event.poll(), tooLarge, false));
    }
  }
}
