package io.bergwatch.pipeline.poll;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.OutageDetector;
import io.bergwatch.source.PollResult;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.RateLimiter;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Lists a catalog again and again, on a thread of its own. */
final class CatalogLister implements Runnable {
  private static final Logger LOG = Logger.getLogger(CatalogLister.class);
  private static final Duration USUAL_INTERVAL = Duration.ofMinutes(1);

  private final CatalogSettings settings;
  private final Catalog catalog;
  private final RateLimiter pacer;
  private final OutageDetector outages;
  private final PollerContext replica;
  private final Consumer<List<TableName>> onListing;
  private volatile @Nullable Problem problem;
  private volatile Duration interval = USUAL_INTERVAL;
  private volatile boolean stopped;
  private boolean foundNone;

  CatalogLister(
      CatalogSettings settings,
      Catalog catalog,
      RateLimiter pacer,
      OutageDetector outages,
      PollerContext replica,
      Consumer<List<TableName>> onListing) {
    this.settings = settings;
    this.catalog = catalog;
    this.pacer = pacer;
    this.outages = outages;
    this.replica = replica;
    this.onListing = onListing;
  }

  /** Whoever polls often wants to hear of a new table soon, too. */
  void keepUpWith(Duration pollInterval) {
    interval =
        requireNonNullElse(
            settings.listInterval(),
            Collections.min(List.of(pollInterval.multipliedBy(2), USUAL_INTERVAL)));
  }

  /** Why the last listing may have missed tables; null when it was whole. */
  @Nullable Problem problem() {
    return problem;
  }

  /** A client library may swallow the interrupt that goes with this. */
  void stop() {
    stopped = true;
  }

  @Override
  public void run() {

    long retry = 1_000;
    try {
      while (!stopped) {
        boolean listed = list();
        long usual = interval.toMillis();
        long pause = listed ? usual : Math.min(retry, usual);
        retry = listed ? 1_000 : pause * 2;
        Thread.sleep((long) (pause * ThreadLocalRandom.current().nextDouble(0.8, 1)));
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean list() {
    Catalog.Listing listing;
    try {
      listing = catalog.list();
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      if (stopped) {
        return false;
      }
      PollResult.Failed failure = PollResult.Failed.of(e);
      outages.refused(failure.problem(), replica.now());
      note(failure.problem(), failure.retryAfter());
      return false;
    }
    if (stopped) {
      return false;
    }
    outages.answered();
    note(listing.incomplete(), Duration.ZERO);
    if (listing.tables().isEmpty() && !foundNone) {
      LOG.warnf(
          "The catalog %s has no table to watch. 'bergwatch doctor' may tell why.",
          settings.name());
    }
    foundNone = listing.tables().isEmpty();
    onListing.accept(listing.tables());
    return true;
  }

  private void note(@Nullable Problem found, Duration retryAfter) {
    Problem before = problem;
    problem = found;
    if (found == null) {
      return;
    }
    if (found.code() == Reason.THROTTLED) {
      pacer.throttled(retryAfter);
    }
    if (before == null || before.code() != found.code()) {
      LOG.warnf("Cannot list all of the catalog %s: %s", settings.name(), found.message());
    }
  }
}
