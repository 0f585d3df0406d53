package io.bergwatch.pipeline.poll;

import static java.util.stream.Collectors.groupingBy;

import io.bergwatch.config.BlindSpots;
import io.bergwatch.config.Configuration;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.Warning;
import io.bergwatch.pipeline.poll.PollAttempt.ResolvedPolicy;
import io.bergwatch.query.ReadModel;
import io.bergwatch.source.OutageDetector;
import io.bergwatch.source.TablePoller;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Which of a catalog's tables this replica watches: those of its shards that are listed, or that
 * have a status. A table that is missing from a listing is kept, because only a direct read proves
 * that it was dropped.
 */
final class AssignedTables {
  private final CatalogSettings settings;
  private final Catalog catalog;
  private final PollerContext context;
  private final ReadModel model;
  private final PollQueue queue;
  private final OutageDetector outages;
  private final Map<TableName, PollState> states = new ConcurrentHashMap<>();
  private final LastListing listing;
  private Set<TableName> known = Set.of();
  private volatile Configuration configuration;
  private volatile boolean propertiesChanged;
  private volatile Set<Integer> shards = Set.of();
  private volatile Alerting alerting = Alerting.DEFAULT;
  private volatile List<Warning> blindSpots = List.of();
  private volatile boolean listed;

  AssignedTables(
      CatalogSettings settings,
      TablePoller poller,
      PollerContext context,
      PollQueue queue,
      LastListing listing,
      Configuration configuration) {
    this.listing = listing;
    this.settings = settings;
    this.catalog = poller.catalog();
    this.context = context;
    this.model = context.model();
    this.queue = queue;
    this.outages = poller.outages();
    this.configuration = configuration;
  }

  @Nullable PollState stateOf(TableName table) {
    return states.get(table);
  }

  /** One failing and one healthy table. Polling both shows whether the whole catalog is down. */
  List<PollState> probes() {
    var byHealth =
        states.values().stream().collect(groupingBy(state -> outages.isFailing(state.table)));
    return byHealth.values().stream()
        .map(group -> group.get(ThreadLocalRandom.current().nextInt(group.size())))
        .toList();
  }

  Alerting alerting() {
    return alerting;
  }

  List<Warning> blindSpots() {
    return blindSpots;
  }

  /** Whether the tables of a first listing are counted in {@link #progress}. */
  boolean listed() {
    return listed;
  }

  synchronized void assign(Configuration configuration, Set<Integer> shards) {
    if (!configuration.equals(this.configuration) || !shards.equals(this.shards)) {
      this.configuration = configuration;
      known = collectTables();
      rebuild(shards);
    }
  }

  synchronized void setListed(Catalog.Listing latest) {
    boolean changed = listing.update(latest);
    Set<TableName> collected = collectTables();
    if (changed || propertiesChanged || !collected.equals(known)) {
      propertiesChanged = false;
      known = collected;
      rebuild(shards);
    }
    listed = true;
  }

  /**
   * Gives the table the policy that follows from the properties that a read has found.
   *
   * @return whether that is another than the read was made with, so that it must be made again
   */
  boolean adoptProperties(PollState state, ResolvedPolicy used, Map<String, String> properties) {
    Configuration current = configuration;
    Policy policy =
        current.readsProperties()
            ? current.rulesFor(state.table, properties).policy()
            : used.value();
    boolean differs = !policy.equals(used.value());
    state.adopt(properties, differs ? new ResolvedPolicy(policy, true) : null);
    if (differs) {
      propertiesChanged = true;
    }
    return differs;
  }

  private Map<String, String> propertiesOf(TableName table) {
    if (!configuration.readsProperties()) {
      return Map.of();
    }
    return Optional.ofNullable(states.get(table))
        .map(PollState::properties)
        .or(() -> model.table(table).map(TableStatus::ruleProperties))
        .orElse(Map.of());
  }

  /** For each shard, the time up to which all its polls were made. */
  List<Progress> progress(Instant now) {
    Set<Integer> owned = shards;
    int[] tables = new int[context.cluster().shards()];
    int[] unread = new int[tables.length];
    long[] through = new long[tables.length];
    Arrays.fill(through, now.toEpochMilli());
    for (PollState state : states.values()) {
      tables[state.shard]++;
      unread[state.shard] += state.unread() ? 1 : 0;
      through[state.shard] = Math.min(through[state.shard], state.dueSince());
    }
    return owned.stream()
        .sorted()
        .map(
            shard ->
                new Progress(
                    shard, tables[shard], Instant.ofEpochMilli(through[shard]), unread[shard]))
        .toList();
  }

  private Set<TableName> collectTables() {
    Set<TableName> tables = new HashSet<>(known.size() * 2);
    model
        .tablesOf(settings.name())
        .map(TableStatus::table)
        .filter(settings::covers)
        .forEach(tables::add);
    tables.addAll(listing.tables());
    configuration.requiredTables().stream()
        .filter(table -> table.catalog().equals(settings.name()))
        .forEach(tables::add);
    return tables;
  }

  private void rebuild(Set<Integer> owned) {
    long now = context.clock().millis();
    IdentityHashMap<Policy, ResolvedPolicy> policies = new IdentityHashMap<>();
    Map<BatchSchedule, BatchSchedule> schedules = new HashMap<>();
    List<PollState> pollEarly = new ArrayList<>();
    for (PollState state : List.copyOf(states.values())) {
      if (!known.contains(state.table) || !owned.contains(state.shard)) {
        states.remove(state.table);
        state.unassign();
      }
    }
    for (TableName table : known) {
      ResolvedPolicy policy =
          policies.computeIfAbsent(
              configuration.rulesFor(table, propertiesOf(table)).policy(),
              value -> new ResolvedPolicy(value, configuration.readsProperties()));
      PollState state = states.get(table);
      String key = state == null ? table.toString() : state.key;
      int shard = context.cluster().shardOf(key);
      if (!owned.contains(shard)) {
        continue;
      }
      BatchSchedule wanted =
          new BatchSchedule(catalog.batchOf(table), policy.value().pollInterval());
      BatchSchedule schedule = schedules.computeIfAbsent(wanted, same -> same);
      TableStatus status = model.table(key).orElse(null);
      boolean outdated = status == null || !status.policyDigest().equals(policy.digest());
      if (state == null) {
        long polledAt = lastPolledAt(status, shard, now);
        outdated |= refreshRequestedAfter(polledAt, status);
        state =
            new PollState(
                table, key.intern(), shard, policy, schedule, schedule.slotAfter(polledAt));
        state.setUnread(status == null && !listing.isNew(table));
        add(state, status, now);
      } else {
        outdated &= !state.policy().digest().equals(policy.digest());
        state.reassign(policy, schedule, now);
      }
      // A dropped table that is listed again is back.
      if (outdated || (status != null && status.droppedAt() != null && listing.has(table))) {
        pollEarly.add(state);
      }
    }
    Policy defaults = configuration.defaults();
    outages.watch(
        states.keySet(),
        !known.isEmpty(),
        Collections.min(List.of(defaults.pollInterval(), defaults.unreadableAfter())));
    queue.plan(states.values(), pollEarly);
    alerting = CatalogAlerting.of(configuration, settings, policies.keySet());
    blindSpots =
        BlindSpots.find(
            configuration, settings, listing.tables(), this::propertiesOf, catalog::batchOf);
    // Last, so that no heartbeat claims a shard whose tables are not yet counted.
    shards = owned;
  }

  /** The time up to which the table is known to have been polled, by any replica. */
  private long lastPolledAt(@Nullable TableStatus status, int shard, long now) {
    if (status == null) {
      return now;
    }
    Instant through =
        model
            .catalog(settings.name())
            .flatMap(known -> known.shard(shard))
            .map(CatalogStatus.Shard::onTimeThrough)
            .orElse(Instant.EPOCH);
    return Math.min(now, Math.max(status.polledAt().toEpochMilli(), through.toEpochMilli() - 1));
  }

  /** A refresh can be requested while no replica polls the table, as during a restart. */
  private static boolean refreshRequestedAfter(long millis, @Nullable TableStatus status) {
    Instant requested = status == null ? null : status.refreshRequestedAt();
    return requested != null && requested.toEpochMilli() > millis;
  }

  private void add(PollState state, @Nullable TableStatus status, long now) {
    if (status != null && status.failure() != null) {
      outages.inherit(state.table, status.failure());
    }
    state.statusChanged(status, now);
    states.put(state.table, state);
  }
}
