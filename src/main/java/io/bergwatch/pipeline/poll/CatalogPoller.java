package io.bergwatch.pipeline.poll;

import static java.util.Comparator.naturalOrder;

import io.bergwatch.config.Configuration;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.OutageDetector;
import io.bergwatch.source.Throttling;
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
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** This replica's share of one catalog, with threads and limits that no other catalog touches. */
final class CatalogPoller implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(CatalogPoller.class);

  private final CatalogSettings settings;
  private final PollerContext replica;
  private final RateLimiter pacer;
  private final Catalog catalog;
  private final OutageDetector outages;
  private final PollMeters meters;
  private final BatchPoller rounds;
  private final AssignedTables roster;
  private final CatalogLister lister;
  private final List<Thread> threads = new ArrayList<>();

  CatalogPoller(
      CatalogSettings settings,
      BiFunction<CatalogSettings, RequestGate, Catalog> opener,
      PollerContext replica,
      Configuration configuration) {
    this.settings = settings;
    this.replica = replica;
    pacer = new RateLimiter(settings.requestsPerSecond());
    catalog = opener.apply(settings, pacer);
    outages =
        new OutageDetector(
            replica.model().catalog(settings.name()).flatMap(CatalogStatus::outage).orElse(null));
    meters = new PollMeters(replica.meters(), settings.name(), pacer);
    rounds = new BatchPoller(catalog, replica, outages, new Throttling(pacer), meters);
    roster =
        new AssignedTables(settings, catalog, replica, rounds.timetable(), outages, configuration);
    lister = new CatalogLister(settings, catalog, pacer, outages, replica, roster::list);
  }

  CatalogSettings settings() {
    return settings;
  }

  /** Follows the configuration and the lease. The first call starts the polling. */
  void assign(Configuration configuration, Set<Integer> shards) {
    pacer.share((double) shards.size() / replica.cluster().shards());
    roster.assign(configuration, shards);
    lister.keepUpWith(configuration.defaults().pollInterval());
    if (threads.isEmpty()) {
      start("list", lister);
      for (int i = 0; i < settings.concurrency(); i++) {
        start("poll-" + i, this::work);
      }
    }
  }

  void statusChanged(TableName table, @Nullable TableStatus status) {
    PollState watch = roster.watchOf(table);
    if (watch != null && watch.observe(status, replica.clock().millis())) {
      rounds.pollSoon(watch);
    }
  }

  Event.Heartbeat heartbeat(Policy defaults, Instant now) {
    List<Progress> progress = roster.progress(now);
    Instant through =
        progress.stream().map(Progress::onTimeThrough).min(naturalOrder()).orElse(now);
    meters.overdue(Duration.between(through, now));
    Alerting usual = defaults.alerting();
    return new Event.Heartbeat(
        settings.name(),
        settings.type(),
        now,
        new Alerting(
            usual.team(),
            usual.severity(),
            usual.runbook(),
            roster.receivers(),
            usual.holdDown(),
            usual.maintenance()),
        defaults.unreadableAfter(),
        progress,
        outages.outage(now),
        lister.problem());
  }

  private void start(String job, Runnable work) {
    Thread thread = new Thread(work, settings.name() + "-" + job);
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  private void work() {
    while (!rounds.stopped()) {
      try {
        rounds.timetable().take().run();
      } catch (InterruptedException closed) {
        return;
      } catch (RuntimeException | VirtualMachineError e) {
        LOG.errorf(e, "A poll of the catalog %s failed unexpectedly", settings.name());
      }
    }
  }

  @Override
  public void close() {
    rounds.stop();
    lister.stop();
    threads.forEach(Thread::interrupt);
    catalog.close();
    meters.close();
  }
}
