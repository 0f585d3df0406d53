package io.bergwatch.pipeline.lineage;

import static java.util.stream.Collectors.toMap;

import io.bergwatch.config.Configuration;
import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.kafka.BackgroundService;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Keys;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.lineage.Audiences;
import io.bergwatch.query.lineage.Causes;
import io.bergwatch.query.lineage.Lineage;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the attributions of this replica's tables up to date. It needs no poll: every replica has
 * all statuses, and sends an event for each of its own tables whose attributions have changed.
 */
public final class CauseTracker implements BackgroundService {
  private static final Logger LOG = Logger.getLogger(CauseTracker.class);
  private static final Duration TICK = Duration.ofMillis(200);

  /**
   * After each pass it rests this many times as long, so that it takes a small part of one core.
   */
  private static final int REST_FACTOR = 5;

  /** Deadlines pass and events get lost without any status changing. */
  private static final Duration MAX_REST = Duration.ofSeconds(10);

  private static final Set<String> PAGERS = Set.of("pagerduty", "alertmanager");
  private static final Set<String> CHATS = Set.of("slack", "teams");

  private record Sent(List<Attribution> attributions, long revision, Instant at) {}

  private final ReadModel model;
  private final Lineage lineage;
  private final Supplier<Configuration> configuration;
  private final Predicate<String> owned;
  private final Consumer<Event> sender;
  private final Clock clock;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          BasicThreadFactory.builder().namingPattern("causes").daemon(true).build());
  private final Map<String, TableStatus> troubled = new ConcurrentSkipListMap<>();
  private final Map<TableName, Sent> sent = new HashMap<>();
  private final AtomicBoolean changed = new AtomicBoolean();
  private volatile Set<TableName> consulted = Set.of();
  private Instant passedAt = Instant.EPOCH;
  private Instant cleanedAt = Instant.EPOCH;
  private long restUntilNanos = System.nanoTime();

  /** {@code owned} tells the keys of this replica's shards. */
  public CauseTracker(
      ReadModel model,
      Lineage lineage,
      Supplier<Configuration> configuration,
      Predicate<String> owned,
      Consumer<Event> sender,
      Clock clock) {
    this.model = model;
    this.lineage = lineage;
    this.configuration = configuration;
    this.owned = owned;
    this.sender = sender;
    this.clock = clock;
    lineage.configure(configuration.get().lineage());
    model.listen(this::statusChanged);
  }

  private void statusChanged(TableName table, @Nullable TableStatus status) {
    boolean isTroubled =
        status != null
            && (status.attributions() != null
                || status.findings().stream().map(Finding::kind).anyMatch(Attribution::appliesTo));
    TableStatus before =
        isTroubled
            ? troubled.put(table.toString(), status)
            : troubled.isEmpty() ? null : troubled.remove(table.toString());
    if (isTroubled || before != null || consulted.contains(table)) {
      changed.set(true);
    }
  }

  @Override
  public void start() {
    var unused =
        thread.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void tick() {
    long began = System.nanoTime();
    if (began - restUntilNanos < 0) {
      return;
    }
    try {
      update();
    } catch (RuntimeException e) {
      LOG.error("Finding the causes of incidents failed unexpectedly", e);
    }
    restUntilNanos = began + (1 + REST_FACTOR) * (System.nanoTime() - began);
  }

  /** Makes one pass, if anything that matters has changed. */
  public synchronized void update() {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    if (!model.caughtUp() || model.hasFirstReleaseReplicaAt(now)) {
      return;
    }
    Configuration current = configuration.get();
    boolean complete = hasReadAll(current, now);
    boolean due = changed.getAndSet(false) || now.isAfter(passedAt.plus(MAX_REST));
    if (lineage.refresh(current.lineage(), now) || due) {
      passedAt = now;
      attribute(
          new Causes.Lake(
              lineage.graph(),
              model.learnedLineage(),
              model::table,
              audiencesOf(current),
              true,
              complete,
              now));
    }
    // The end of a first scan changes no table's status.
    changed.compareAndSet(false, !complete && !troubled.isEmpty());
    if (now.isAfter(cleanedAt.plus(Duration.ofHours(1)))) {
      cleanedAt = now;
      forgetLapsed(current.lineage().lapseAfter(), now);
    }
  }

  private void attribute(Causes.Lake lake) {
    Instant now = lake.now();
    sent.values().removeIf(event -> now.isAfter(event.at().plus(MAX_REST)));
    List<TableStatus> tables =
        troubled.values().stream()
            .filter(table -> lineage.isInUse() || table.attributions() != null)
            .toList();
    Causes causes = new Causes(lake, tables);
    consulted = Set.copyOf(causes.consulted());
    for (TableName name : causes.concerned()) {
      TableStatus table = owned.test(name.toString()) ? model.table(name).orElse(null) : null;
      if (table != null) {
        send(table, causes.of(table), now);
      }
    }
  }

  private void send(TableStatus table, List<Attribution> wanted, Instant now) {
    Sent last = sent.get(table.table());
    boolean onItsWay =
        last != null && last.revision() == table.revision() && last.attributions().equals(wanted);
    if (wanted.equals(table.attributionsOrNone().all())) {
      sent.remove(table.table());
    } else if (!onItsWay) {
      sent.put(table.table(), new Sent(wanted, table.revision(), now));
      sender.accept(new Event.Attributed(table.table(), now, wanted));
    }
  }

  /**
   * A table that has not been read yet may be the cause. A catalog that is down is not waited for.
   */
  private boolean hasReadAll(Configuration current, Instant now) {
    return current.catalogs().stream()
        .map(settings -> model.catalog(settings.name()).orElse(null))
        .allMatch(
            catalog ->
                catalog != null
                    && (catalog.outage().isPresent()
                        || catalog.silentAt(now)
                        || (!catalog.listing() && catalog.unreadTables() == 0)));
  }

  private Audiences audiencesOf(Configuration current) {
    Function<Set<String>, Map<String, Severity>> ofTypes =
        types ->
            current.receivers().stream()
                .filter(each -> types.contains(each.type()))
                .collect(toMap(ReceiverSettings::name, ReceiverSettings::minSeverity));
    return new Audiences(
        table ->
            current
                .rulesFor(
                    table, model.table(table).map(TableStatus::ruleProperties).orElse(Map.of()))
                .policy()
                .alerting()
                .receivers(),
        ofTypes.apply(PAGERS),
        ofTypes.apply(CHATS));
  }

  private void forgetLapsed(Duration lapseAfter, Instant now) {
    model.learnedLineage().all().stream()
        .filter(each -> now.isAfter(each.seenAt().plus(lapseAfter)))
        .map(each -> Keys.ofDataset(each.dataset()))
        .filter(owned)
        .forEach(key -> sender.accept(new Event.Unwatched(key, now)));
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
