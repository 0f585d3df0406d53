package io.bergwatch.pipeline.poll;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.source.TablePoller;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.Backoff;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Lists a catalog's tables periodically, on its own thread. */
final class CatalogLister implements Runnable {
  private static final Logger LOG = Logger.getLogger(CatalogLister.class);
  private static final Duration DEFAULT_INTERVAL = Duration.ofMinutes(1);

  private static final Duration MIN_TIME_BETWEEN_EXTRA_LISTINGS = Duration.ofSeconds(20);

  private final Semaphore requested = new Semaphore(0);
  private long nextExtraNanos = System.nanoTime();
  private final CatalogSettings settings;
  private final TablePoller poller;
  private final AssignedTables assigned;
  private final BatchPoller batches;
  private volatile @Nullable Problem problem;
  private volatile Duration interval = DEFAULT_INTERVAL;
  private volatile boolean stopped;
  private boolean wasEmpty;

  CatalogLister(
      CatalogSettings settings, TablePoller poller, AssignedTables assigned, BatchPoller batches) {
    this.settings = settings;
    this.poller = poller;
    this.assigned = assigned;
    this.batches = batches;
  }

  /** A short poll interval shortens the default, so that new tables are found soon too. */
  void setPollInterval(Duration pollInterval) {
    Duration fallback = Collections.min(List.of(pollInterval.multipliedBy(2), DEFAULT_INTERVAL));
    interval = requireNonNullElse(settings.listInterval(), fallback);
  }

  /** Why the last listing may have missed tables; null when it was complete. */
  @Nullable Problem problem() {
    return problem;
  }

  /** Interrupting the thread is not enough, because a client library may swallow the interrupt. */
  void stop() {
    stopped = true;
  }

  @Override
  public void run() {
    try {
      for (int failures = 0; !stopped; ) {
        failures = list() ? 0 : failures + 1;
        if (poller.outages().inDoubt()) {
          // With a long poll interval, the next regular load could be an hour away.
          assigned.probes().forEach(batches::pollSoon);
        }
        Backoff backoff = new Backoff(Duration.ofSeconds(1), interval);
        if (failures == 0) {
          awaitNextListing();
        } else {
          Thread.sleep(backoff.randomizedAfter(failures).toMillis());
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  /** Asks for a listing ahead of its time. */
  void listSoon() {
    requested.release();
  }

  private void awaitNextListing() throws InterruptedException {
    long start = System.nanoTime();
    long wait = TimeUnit.MILLISECONDS.toNanos(interval.toMillis());
    TimeUnit.NANOSECONDS.sleep(Math.min(wait, nextExtraNanos - start));
    long left = wait - (System.nanoTime() - start);
    if (left > 0 && requested.tryAcquire(left, TimeUnit.NANOSECONDS)) {
      nextExtraNanos = System.nanoTime() + MIN_TIME_BETWEEN_EXTRA_LISTINGS.toNanos();
    }
    requested.drainPermits();
  }

  private boolean list() {
    Catalog.Listing listing;
    try {
      listing = poller.list();
    } catch (ReadException e) {
      setProblem(e.problem());
      return false;
    }
    setProblem(listing.incomplete());
    if (listing.tables().isEmpty() && !wasEmpty && !stopped) {
      LOG.warnf(
          "Catalog %s has no table to watch. Run 'bergwatch doctor' to find out why.",
          settings.name());
    }
    wasEmpty = listing.tables().isEmpty();
    assigned.setListed(listing);
    return true;
  }

  private void setProblem(@Nullable Problem found) {
    Problem before = problem;
    problem = found;
    if (found != null && !stopped && (before == null || before.code() != found.code())) {
      LOG.warnf("Cannot list all of catalog %s: %s", settings.name(), found.message());
    }
  }
}
