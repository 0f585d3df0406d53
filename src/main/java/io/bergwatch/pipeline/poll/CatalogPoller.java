package io.bergwatch.pipeline.poll;

import static java.util.Comparator.naturalOrder;

import io.bergwatch.config.Configuration;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Outage;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.OutageDetector;
import io.bergwatch.source.TablePoller;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.RateLimiter;
import io.bergwatch.source.catalog.RequestGate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Polls this replica's tables of one catalog. Each catalog has its own threads and limits. */
final class CatalogPoller implements AutoCloseable {
  private final CatalogSettings settings;
  private final PollerContext context;
  private final RateLimiter limiter;
  private final TablePoller poller;
  private final PollMeters meters;
  private final RenameDetector renames;
  private final BatchPoller batches;
  private final AssignedTables assigned;
  private final CatalogLister lister;
  private final List<Thread> threads = new ArrayList<>();

  CatalogPoller(
      CatalogSettings settings,
      BiFunction<CatalogSettings, RequestGate, Catalog> opener,
      PollerContext context,
      Configuration configuration) {
    this.settings = settings;
    this.context = context;
    limiter = new RateLimiter(settings.requestsPerSecond());
    Outage lastOutage =
        context.model().catalog(settings.name()).flatMap(CatalogStatus::outage).orElse(null);
    Catalog catalog = opener.apply(settings, limiter);
    poller = new TablePoller(limiter, catalog, new OutageDetector(lastOutage), context.clock());
    meters = new PollMeters(context.meters(), settings.name(), limiter);
    LastListing listing = new LastListing();
    renames = new RenameDetector(context, listing);
    batches = new BatchPoller(settings, poller, context, meters, listing, renames);
    assigned =
        new AssignedTables(settings, poller, context, batches.queue(), listing, configuration);
    batches.listen(assigned::adoptProperties);
    lister = new CatalogLister(settings, poller, assigned, batches);
  }

  CatalogSettings settings() {
    return settings;
  }

  /** Applies the configuration and the owned shards. The first call starts the threads. */
  void assign(Configuration configuration, Set<Integer> shards) {
    limiter.share((double) shards.size() / context.cluster().shards());
    renames.configure(configuration);
    assigned.assign(configuration, shards);
    lister.setPollInterval(configuration.defaults().pollInterval());
    if (threads.isEmpty()) {
      start("list", lister);
      for (int i = 0; i < settings.concurrency(); i++) {
        start("poll-" + i, batches::work);
      }
    }
  }

  void statusChanged(TableName table, @Nullable TableStatus status) {
    if (status != null
        && status.droppedAt() != null
        && status.droppedAt().equals(status.polledAt())) {
      // It may have been renamed, which only a listing can show.
      lister.listSoon();
    }
    PollState state = assigned.stateOf(table);
    if (state != null && state.statusChanged(status, context.clock().millis())) {
      batches.pollSoon(state);
    }
  }

  Event.Heartbeat heartbeat(Configuration configuration, Instant now) {
    boolean listed = assigned.listed();
    List<Progress> progress = assigned.progress(now);
    Instant through =
        progress.stream().map(Progress::onTimeThrough).min(naturalOrder()).orElse(now);
    meters.overdue(Duration.between(through, now));
    return new Event.Heartbeat(
        settings.name(),
        settings.type(),
        now,
        assigned.alerting(),
        configuration.defaults().unreadableAfter(),
        progress,
        poller.outages().outage(now, context.uptime().runningSince(now)),
        lister.problem(),
        !listed,
        assigned.blindSpots());
  }

  private void start(String job, Runnable work) {
    Thread thread = new Thread(work, settings.name() + "-" + job);
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  @Override
  public void close() {
    batches.stop();
    lister.stop();
    threads.forEach(Thread::interrupt);
    poller.close();
    meters.close();
  }
}
