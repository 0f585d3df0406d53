package io.bergwatch.pipeline.poll;

import io.bergwatch.config.Configuration;
import io.bergwatch.kafka.BackgroundService;
import io.bergwatch.kafka.ShardLease;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.RequestGate;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps a poller for each configured catalog, and sends their heartbeats. */
public final class Pollers implements BackgroundService {
  private static final Logger LOG = Logger.getLogger(Pollers.class);
  private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(5);
  private static final Duration CLEAN_UP_INTERVAL = Duration.ofSeconds(20);
  private static final Duration STALL_TIMEOUT = Duration.ofMinutes(5);

  private final PollerContext context;
  private final ShardLease lease;
  private final BiFunction<CatalogSettings, RequestGate, Catalog> opener;
  private final Map<String, CatalogPoller> pollers = new ConcurrentHashMap<>();
  private final HeartbeatLag heartbeatLag;
  private @Nullable Configuration cleanedConfiguration;
  private Instant nextHeartbeat = Instant.EPOCH;
  private Instant nextCleanUp = Instant.EPOCH;
  private boolean lagging;
  private boolean closed;
  private volatile long lastTickNanos = System.nanoTime();

  public Pollers(
      PollerContext context,
      ShardLease lease,
      BiFunction<CatalogSettings, RequestGate, Catalog> opener) {
    this.context = context;
    this.lease = lease;
    this.opener = opener;
    this.heartbeatLag = new HeartbeatLag(context.model());
    context.model().listen(this::statusChanged);
    Gauge.builder("bergwatch.topology.lag.seconds", () -> lag().toMillis() / 1000.0)
        .description("How long this replica's oldest heartbeat has been on its way through Kafka")
        .register(context.meters());
  }

  /** Must be called about once a second. */
  public synchronized void tick(Configuration configuration) {
    lastTickNanos = System.nanoTime();
    context.uptime().tick(context.now());
    if (closed || !context.model().caughtUp()) {
      return;
    }
    Set<Integer> shards = lease.shards();
    updatePollers(shards.isEmpty() ? List.of() : configuration.catalogs(), configuration);
    pollers.values().forEach(poller -> poller.assign(configuration, shards));
    Instant now = context.now();
    if (!now.isBefore(nextHeartbeat) && !pollers.isEmpty()) {
      sendHeartbeats(configuration, now);
    }
    // While Kafka is unreachable each send may block, and there could be thousands.
    if (!lagging && (!configuration.equals(cleanedConfiguration) || now.isAfter(nextCleanUp))) {
      cleanedConfiguration = configuration;
      nextCleanUp = now.plus(CLEAN_UP_INTERVAL);
      UnwatchedTableCleaner.find(configuration, context.model(), lease::owns, now)
          .forEach(context::sendAndForget);
      DeliveryRecordCleaner.find(context.model(), lease::owns, now).forEach(context::sendAndForget);
    }
  }

  /** Marks the time from which ticks are expected. */
  @Override
  public void start() {
    lastTickNanos = System.nanoTime();
  }

  /** Whether ticks keep coming. A worker that is stuck shows as overdue polls instead. */
  @Override
  public boolean live() {
    return System.nanoTime() - lastTickNanos < STALL_TIMEOUT.toNanos();
  }

  /** A catalog is reopened when any of its settings changes, including a rotated secret. */
  private void updatePollers(List<CatalogSettings> wanted, Configuration configuration) {
    for (CatalogPoller poller : List.copyOf(pollers.values())) {
      if (!wanted.contains(poller.settings())) {
        pollers.remove(poller.settings().name());
        heartbeatLag.forget(poller.settings().name());
        poller.close();
      }
    }
    for (CatalogSettings settings : wanted) {
      pollers.computeIfAbsent(
          settings.name(), name -> new CatalogPoller(settings, opener, context, configuration));
    }
  }

  private void sendHeartbeats(Configuration configuration, Instant now) {
    Duration period =
        Collections.min(List.of(HEARTBEAT_INTERVAL, configuration.defaults().pollInterval()));
    // Slightly early, so that a tick that comes a moment too soon does not delay it by a second.
    nextHeartbeat = now.plus(period).minusMillis(200);
    for (CatalogPoller poller : pollers.values()) {
      Event.Heartbeat heartbeat = poller.heartbeat(configuration, now);
      heartbeatLag.sent(heartbeat);
      context.sendAndForget(heartbeat);
    }
    boolean late = lag().compareTo(CatalogStatus.SLACK) > 0;
    if (late && !lagging) {
      LOG.warn("Heartbeats do not return from Kafka, so tables are unobserved. Check the cluster.");
    } else if (lagging && !late) {
      LOG.info("Kafka is reachable again.");
    }
    lagging = late;
  }

  private Duration lag() {
    return heartbeatLag.lag(context.now());
  }

  private void statusChanged(TableName table, @Nullable TableStatus status) {
    CatalogPoller poller = pollers.get(table.catalog());
    if (poller != null) {
      poller.statusChanged(table, status);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    pollers.values().forEach(CatalogPoller::close);
    pollers.clear();
  }
}
