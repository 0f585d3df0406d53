package io.bergwatch.pipeline.poll;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bergwatch.model.manifest.ManifestCursor;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.TablePoller;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.manifest.ManifestRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Reads the manifests of one catalog's tables, on threads of their own, so that no poll of another
 * table waits for them. A read that takes long goes on in parts, in turn with the other long ones.
 */
final class ManifestReaders implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(ManifestReaders.class);

  /** A poll waits this long for its manifests, so that an ordinary commit is one event. */
  private static final Duration POLL_WAIT = Duration.ofSeconds(2);

  private static final Duration FIRST_PART = Duration.ofSeconds(1);
  private static final Duration LATER_PART = Duration.ofSeconds(5);
  private static final int THREADS_FOR_LONG_READS = 2;

  /**
   * Each read that waits holds a table's schema and ancestry. Further tables wait for a later poll.
   */
  private static final int MAX_WAITING = 64;

  /** In manifests, files and null counts, of about 100 bytes each. */
  private static final int MAX_CACHED_ENTRIES = 300_000;

  private final TablePoller poller;
  private final PollerContext context;
  private final Consumer<PollState> pollSoon;
  private final ThreadPoolExecutor firstParts;
  private final ThreadPoolExecutor laterParts;

  /** Saves fetching the stored scan from Kafka, which may also be a commit behind. */
  private final Cache<TableName, ManifestScan> recent =
      Caffeine.newBuilder()
          .maximumWeight(MAX_CACHED_ENTRIES)
          .<TableName, ManifestScan>weigher((table, scan) -> scan.entries())
          .executor(Runnable::run)
          .build();

  ManifestReaders(
      CatalogSettings settings,
      TablePoller poller,
      PollerContext context,
      Consumer<PollState> pollSoon) {
    this.poller = poller;
    this.context = context;
    this.pollSoon = pollSoon;
    this.firstParts =
        threads(settings.name() + "-manifests-%d", Math.max(2, settings.concurrency()));
    this.laterParts = threads(settings.name() + "-manifests-long-%d", THREADS_FOR_LONG_READS);
  }

  private static ThreadPoolExecutor threads(String names, int count) {
    ThreadPoolExecutor threads =
        new ThreadPoolExecutor(
            count,
            count,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            BasicThreadFactory.builder().namingPattern(names).daemon(true).build(),
            new ThreadPoolExecutor.DiscardPolicy());
    threads.allowCoreThreadTimeOut(true);
    return threads;
  }

  /**
   * Whether the poll must load the table's metadata even if it is unchanged, so that a read can
   * start.
   */
  boolean needMetadata(PollState state, PollAttempt attempt) {
    ManifestQuery query = attempt.policy().scope().manifests();
    TableFacts facts = attempt.status() == null ? null : attempt.status().facts();
    return query != null
        && facts != null
        && state
            .manifests()
            .isDue(attempt.storedManifests(), query, facts.tag(), attempt.startedAt())
        && canStart(attempt);
  }

  /** The first release would skip the incidents that manifests can lead to. */
  private boolean canStart(PollAttempt attempt) {
    ManifestCursor stored = attempt.storedManifests();
    boolean resumes = stored != null && stored.stage() == ManifestCursor.Stage.READING;
    return hasRoom(firstParts)
        && (!resumes || hasRoom(laterParts))
        && context.details().caughtUp()
        && !context.model().hasFirstReleaseReplicaAt(attempt.startedAt());
  }

  private static boolean hasRoom(ThreadPoolExecutor threads) {
    return threads.getQueue().size() < MAX_WAITING;
  }

  /**
   * Starts a read if one is due. Returns what completes when the poll should be reported; empty for
   * now.
   */
  Optional<CompletableFuture<Void>> start(
      PollState state, PollAttempt attempt, ManifestRequest request) {
    ManifestJob job = state.manifests();
    if (job.redirect(request)
        || !job.isDue(attempt.storedManifests(), request.query(), request.tag(), request.seenAt())
        || !canStart(attempt)) {
      return Optional.empty();
    }
    CompletableFuture<Void> read = job.start(request);
    boolean stored = attempt.storedManifests() != null;
    firstParts.execute(() -> readPart(state, FIRST_PART, stored));
    return Optional.of(read.completeOnTimeout(null, POLL_WAIT.toMillis(), TimeUnit.MILLISECONDS));
  }

  /** The scan that the poll must report, if any. */
  @Nullable ManifestScan unreported(PollState state, PollAttempt attempt) {
    ManifestQuery query = attempt.policy().scope().manifests();
    ManifestScan scan =
        query == null ? null : state.manifests().unreported(attempt.storedManifests());
    return scan != null && scan.cursor().query().equals(query) ? scan : null;
  }

  private void readPart(PollState state, Duration length, boolean stored) {
    ManifestJob job = state.manifests();
    try {
      ManifestRequest request = job.request();
      ManifestScan earlier = recent.getIfPresent(state.table);
      if (earlier == null && stored) {
        earlier =
            context
                .details()
                .of(state.table)
                .map(details -> details.state(ManifestScan.KEY))
                .orElse(null);
      }
      Instant end = context.now().plus(length);
      ManifestScan scan = poller.scan(request, earlier, () -> context.now().isAfter(end));
      if (firstParts.isShutdown()) {
        // A read that was interrupted says nothing about its table.
        return;
      }
      recent.put(state.table, scan);
      boolean more = job.partRead(request, scan, context.now());
      if (!job.releasePoll() && scan.finished() && state.isAssigned()) {
        pollSoon.accept(state);
      }
      if (more && state.isAssigned() && hasRoom(laterParts)) {
        laterParts.execute(() -> readPart(state, LATER_PART, true));
      } else if (more) {
        job.abandon();
      }
    } catch (RuntimeException | VirtualMachineError e) {
      LOG.errorf(e, "Reading the manifests of %s failed unexpectedly", state.table);
      job.abandon();
    }
  }

  @Override
  public void close() {
    firstParts.shutdownNow();
    laterParts.shutdownNow();
  }
}
