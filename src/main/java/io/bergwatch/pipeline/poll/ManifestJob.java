package io.bergwatch.pipeline.poll;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.manifest.ManifestCursor;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.source.manifest.ManifestRequest;
import io.bergwatch.support.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The reading of one table's manifests on this replica. Nothing here is durable: each scan is
 * stored with the poll that reports it.
 */
final class ManifestJob {
  private static final Backoff RETRY = new Backoff(Duration.ofSeconds(10), Duration.ofMinutes(10));

  private @Nullable ManifestRequest request;
  private @Nullable ManifestScan unreported;
  private CompletableFuture<Void> awaited = new CompletableFuture<>();
  private int failures;
  private Instant retryAt = Instant.EPOCH;

  /**
   * Whether the scan is behind that metadata, or failed and is due again, and nothing is being
   * read.
   */
  synchronized boolean isDue(
      @Nullable ManifestCursor stored, ManifestQuery query, @Nullable String tag, Instant now) {
    return request == null && !isSettled(stored, query, tag, now);
  }

  private boolean isSettled(
      @Nullable ManifestCursor stored, ManifestQuery query, @Nullable String tag, Instant now) {
    ManifestCursor cursor = unreported == null ? stored : unreported.cursor();
    return cursor != null
        && cursor.isFor(query, tag)
        && switch (cursor.stage()) {
          case DONE -> true;
          case FAILED -> now.isBefore(retryAt);
          case READING -> false;
        };
  }

  /** If a read is running, its next part goes on with the newer request. Returns whether one is. */
  synchronized boolean redirect(ManifestRequest newer) {
    request = request == null ? null : newer;
    return request != null;
  }

  /** Returns what completes when the read ends. A poll that stops waiting completes it too. */
  synchronized CompletableFuture<Void> start(ManifestRequest first) {
    request = first;
    awaited = new CompletableFuture<>();
    return awaited;
  }

  synchronized ManifestRequest request() {
    return requireNonNull(request);
  }

  /** Keeps the result of one part, and returns whether there is more to read. */
  synchronized boolean partRead(ManifestRequest done, ManifestScan scan, Instant now) {
    unreported = scan;
    failures = scan.cursor().stage() == ManifestCursor.Stage.FAILED ? failures + 1 : 0;
    retryAt = failures == 0 ? Instant.EPOCH : now.plus(RETRY.after(failures));
    if (scan.finished() && done.seenAt().equals(request().seenAt())) {
      request = null;
    }
    return request != null;
  }

  /** Leaves the rest to a later poll. */
  synchronized void abandon() {
    request = null;
  }

  /** Lets the poll that started the read go on. Returns false if it has stopped waiting. */
  boolean releasePoll() {
    CompletableFuture<Void> poll;
    synchronized (this) {
      poll = awaited;
    }
    return poll.complete(null);
  }

  /** The newest scan, until the table's status shows that it is stored. */
  synchronized @Nullable ManifestScan unreported(@Nullable ManifestCursor stored) {
    if (unreported != null && unreported.cursor().equals(stored)) {
      unreported = null;
    }
    return unreported;
  }
}
