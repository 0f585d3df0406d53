package io.bergwatch.pipeline.poll;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.PollResult;
import io.bergwatch.source.TablePoller;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.support.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jboss.logging.Logger;

/** The polls of one catalog: each locates a batch, reads what changed, and sends the events. */
final class BatchPoller {
  /** See {@link AssignedTables#adoptProperties}. */
  @FunctionalInterface
  interface PropertyListener {
    boolean adopt(PollState state, PollAttempt.ResolvedPolicy used, Map<String, String> properties);
  }

  private static final Logger LOG = Logger.getLogger(BatchPoller.class);
  private static final Backoff THROTTLING_BACKOFF =
      new Backoff(Duration.ofMillis(500), Duration.ofSeconds(8));
  private static final long NOT_POLLED = Long.MAX_VALUE;

  private final TablePoller poller;
  private final PollerContext context;
  private final PollMeters meters;
  private final LastListing listing;
  private final RenameDetector renames;
  private final PollQueue queue;
  private final ManifestReaders manifests;
  private final EventWindow window = new EventWindow();
  private final Set<PollState> queuedAsUrgent = ConcurrentHashMap.newKeySet();
  private volatile PropertyListener properties = (state, used, found) -> false;
  private volatile boolean stopped;

  BatchPoller(
      CatalogSettings settings,
      TablePoller poller,
      PollerContext context,
      PollMeters meters,
      LastListing listing,
      RenameDetector renames) {
    this.listing = listing;
    this.renames = renames;
    this.poller = poller;
    this.context = context;
    this.meters = meters;
    this.queue = new PollQueue(context.clock(), this::pollBatch);
    this.manifests = new ManifestReaders(settings, poller, context, this::pollSoon);
  }

  void listen(PropertyListener listener) {
    properties = listener;
  }

  PollQueue queue() {
    return queue;
  }

  /** Stops sending events, because a read that is interrupted says nothing about its table. */
  void stop() {
    stopped = true;
    manifests.close();
  }

  /** The loop of one worker thread. */
  void work() {
    while (!stopped) {
      try {
        queue.take().run();
      } catch (InterruptedException closed) {
        return;
      } catch (RuntimeException | LinkageError | VirtualMachineError e) {
        LOG.errorf(e, "A poll failed unexpectedly on %s", Thread.currentThread().getName());
      }
    }
  }

  /** Polls one table ahead of its slot. */
  void pollSoon(PollState state) {
    if (queuedAsUrgent.add(state)) {
      queue.addUrgent(
          () -> {
            queuedAsUrgent.remove(state);
            poll(List.of(state), true);
          });
    }
  }

  private void pollBatch(PollQueue.Batch batch) {
    long nextDue = NOT_POLLED;
    try {
      nextDue = poll(batch.tables(), false);
    } finally {
      queue.finish(
          batch,
          nextDue == NOT_POLLED ? batch.schedule.slotAfter(context.clock().millis()) : nextDue);
    }
  }

  /** Returns when the first of the tables is due again. */
  private long poll(List<PollState> tables, boolean urgent) {
    Instant startedAt = context.now();
    Map<PollState, PollAttempt> started = new LinkedHashMap<>();
    for (PollState state : tables) {
      PollAttempt attempt = state.begin(startedAt, urgent, context.model());
      if (attempt == null) {
        continue;
      }
      // The listing shows when a dropped table is back, at no cost for each.
      boolean unneeded =
          !urgent && !listing.has(state.table) && attempt.staysDropped(context.model().snoozes());
      if (!state.maySkipRequest(unneeded, startedAt.toEpochMilli())) {
        started.put(state, attempt);
      } else if (state.complete(state.schedule().slotAfter(startedAt.toEpochMilli()))) {
        pollSoon(state);
      }
    }
    boolean singleTable = started.size() == 1;
    long nextDue = NOT_POLLED;
    try {
      Map<TableName, Lookup> lookups =
          started.isEmpty()
              ? Map.of()
              : poller.locate(
                  started.entrySet().stream()
                      .map(poll -> request(poll.getKey(), poll.getValue()))
                      .toList());
      for (PollState state : List.copyOf(started.keySet())) {
        Lookup lookup = requireNonNull(lookups.get(state.table), "the catalog gave no answer");
        PollAttempt attempt = requireNonNull(started.remove(state));
        if (!singleTable && attempt.request().needsFiles(lookup)) {
          queue.addRead(() -> queue.bringForward(state.schedule(), finish(state, attempt, lookup)));
        } else {
          nextDue = Math.min(nextDue, finish(state, attempt, lookup));
        }
      }
    } finally {
      // After an exception, these would stay marked as in progress and never be polled again.
      started.keySet().forEach(PollState::abort);
    }
    return nextDue;
  }

  private TablePoller.Request request(PollState state, PollAttempt attempt) {
    return manifests.needMetadata(state, attempt)
        ? attempt.request().withoutTag()
        : attempt.request();
  }

  /** Ends one table's poll, whatever happens, and returns when it is due again. */
  private long finish(PollState state, PollAttempt attempt, Lookup lookup) {
    return abortingOnFailure(
        state,
        () -> {
          TablePoller.Request request = attempt.request();
          PollResult read = poller.read(request, lookup);
          if (read.observation() != null
              && read.observation().complete()
              && properties.adopt(
                  state, attempt.policy(), read.observation().facts().ruleProperties())) {
            state.abort();
            pollSoon(state);
            return NOT_POLLED;
          }
          Optional<CompletableFuture<Void>> scan =
              Optional.ofNullable(request.manifestsAfter(lookup, read))
                  .flatMap(wanted -> manifests.start(state, attempt, wanted));
          if (scan.isEmpty()) {
            return report(state, attempt, read);
          }
          Runnable report =
              () ->
                  queue.bringForward(
                      state.schedule(),
                      abortingOnFailure(state, () -> report(state, attempt, read)));
          var unused = scan.get().thenRun(() -> queue.addRead(report));
          return NOT_POLLED;
        });
  }

  private static long abortingOnFailure(PollState state, LongSupplier step) {
    try {
      return step.getAsLong();
    } catch (RuntimeException | Error e) {
      state.abort();
      throw e;
    }
  }

  private long report(PollState state, PollAttempt attempt, PollResult read) {
    if (stopped) {
      return NOT_POLLED;
    }
    PollResult result = read.withManifests(manifests.unreported(state, attempt));
    meters.count(result);
    Instant now = context.now();
    if (result.outcome() == PollResult.Outcome.THROTTLED) {
      state.abort();
      return now.plus(THROTTLING_BACKOFF.after(result.failures())).toEpochMilli();
    }
    boolean serverFailed = result.problem() != null && result.problem().code().shared();
    long nextDue =
        result.outcome() == PollResult.Outcome.OTHER_FORMAT
            ? now.plus(TablePoller.OTHER_FORMAT_RECHECK).toEpochMilli()
            : state.schedule().retryAfter(now.toEpochMilli(), serverFailed ? result.failures() : 0);
    Event.Polled event = null;
    if (renames.mustWait(attempt, result, now)) {
      nextDue = Math.min(nextDue, now.plus(RenameDetector.RETRY).toEpochMilli());
    } else if (attempt.needsEvent(result, context.model().snoozes(), now)) {
      Poll poll = attempt.poll(context.model(), now);
      event =
          result.toEvent(
              poll.withRunningSince(context.uptime().runningSince(now))
                  .withNewName(listing.isNew(state.table))
                  .withUsesLineage(context.lineage().isInUse() && !poll.besideFirstRelease()));
    } else {
      state.setUnread(false);
    }
    if (event != null) {
      boolean historyLeft = result.observation() != null && !result.observation().complete();
      long revision = event.poll().revision();
      state.eventSent(revision, historyLeft, now.toEpochMilli(), nextDue);
      var unused =
          send(event)
              .exceptionally(
                  failure -> {
                    state.abort();
                    return null;
                  });
      window.add(() -> state.awaitsEvent(revision));
    } else if (state.complete(nextDue)) {
      pollSoon(state);
    }
    return nextDue;
  }

  private CompletableFuture<Void> send(Event.Polled event) {
    try {
      return context.sender().apply(event);
    } catch (IllegalArgumentException e) {
      String message = e.getMessage() + ". Exclude the table, or shrink its schema.";
      Problem tooLarge = new Problem(Reason.TOO_LARGE, message);
      return context.sender().apply(new Event.ReadFailed(event.poll(), tooLarge, false));
    }
  }
}
