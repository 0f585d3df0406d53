package io.bergwatch.pipeline.poll;

import static java.util.stream.Collectors.groupingBy;

import io.bergwatch.config.Configuration;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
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
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Which of a catalog's tables this replica watches: those of its shards that are listed, or that
 * have a status. A table that a listing lacks stays, since only a direct read proves a drop.
 */
final class AssignedTables {
  private final CatalogSettings settings;
  private final Catalog catalog;
  private final PollerContext context;
  private final PollQueue queue;
  private final OutageDetector outages;
  private final Map<TableName, PollState> states = new ConcurrentHashMap<>();
  private List<TableName> listed = List.of();
  private Set<TableName> known = Set.of();
  private Configuration configuration;
  private volatile Set<Integer> shards = Set.of();
  private volatile List<String> receivers = List.of();

  AssignedTables(
      CatalogSettings settings,
      TablePoller poller,
      PollerContext context,
      PollQueue queue,
      Configuration configuration) {
    this.settings = settings;
    this.catalog = poller.catalog();
    this.context = context;
    this.queue = queue;
    this.outages = poller.outages();
    this.configuration = configuration;
  }

  @Nullable PollState stateOf(TableName table) {
    return states.get(table);
  }

  /** One table that is failing and one that is not, which together show what the catalog does. */
  List<PollState> probes() {
    return states.values().stream()
        .collect(groupingBy(state -> outages.isFailing(state.table)))
        .values()
        .stream()
        .map(alike -> alike.get(ThreadLocalRandom.current().nextInt(alike.size())))
        .toList();
  }

  /** Everyone whom any table of the catalog would notify, on whichever replica it is. */
  List<String> receivers() {
    return receivers;
  }

  synchronized void assign(Configuration configuration, Set<Integer> shards) {
    if (configuration != this.configuration || !shards.equals(this.shards)) {
      this.configuration = configuration;
      known = collectTables();
      rebuild(shards);
    }
  }

  synchronized void list(List<TableName> tables) {
    listed = tables;
    Set<TableName> collected = collectTables();
    if (!collected.equals(known)) {
      known = collected;
      rebuild(shards);
    }
  }

  /** How far each shard has come. */
  List<Progress> progress(Instant now) {
    Set<Integer> held = shards;
    int[] tables = new int[context.cluster().shards()];
    long[] through = new long[tables.length];
    Arrays.fill(through, now.toEpochMilli());
    for (PollState state : states.values()) {
      tables[state.shard]++;
      through[state.shard] = Math.min(through[state.shard], state.dueSince());
    }
    return held.stream()
        .sorted()
        .map(shard -> new Progress(shard, tables[shard], Instant.ofEpochMilli(through[shard])))
        .toList();
  }

  private Set<TableName> collectTables() {
    Set<TableName> tables = new HashSet<>(known.size() * 2);
    context
        .model()
        .tablesOf(settings.name())
        .map(TableStatus::table)
        .filter(settings::covers)
        .forEach(tables::add);
    tables.addAll(listed);
    return tables;
  }

  private void rebuild(Set<Integer> held) {
    long now = context.clock().millis();
    IdentityHashMap<Policy, PollAttempt.ResolvedPolicy> policies = new IdentityHashMap<>();
    Map<BatchSchedule, BatchSchedule> schedules = new HashMap<>();
    List<PollState> soon = new ArrayList<>();
    states.values().removeIf(state -> !known.contains(state.table) || !held.contains(state.shard));
    for (TableName table : known) {
      PollAttempt.ResolvedPolicy policy =
          policies.computeIfAbsent(configuration.policyFor(table), PollAttempt.ResolvedPolicy::new);
      PollState state = states.get(table);
      String key = state == null ? table.toString() : state.key;
      int shard = context.cluster().shardOf(key);
      if (!held.contains(shard)) {
        continue;
      }
      BatchSchedule schedule =
          schedules.computeIfAbsent(
              new BatchSchedule(catalog.batchOf(table), policy.value().pollInterval()),
              same -> same);
      TableStatus status = context.model().table(key).orElse(null);
      boolean outdated = status == null || !status.policyDigest().equals(policy.digest());
      if (state == null) {
        state =
            new PollState(
                table, key, shard, policy, schedule, schedule.slotAfter(since(status, shard, now)));
        takeOver(state, status, now);
      } else {
        outdated &= !state.policy().digest().equals(policy.digest());
        state.reassign(policy, schedule, now);
      }
      if (outdated) {
        soon.add(state);
      }
    }
    Policy defaults = configuration.defaults();
    outages.watch(
        states.keySet(),
        !known.isEmpty(),
        Collections.min(List.of(defaults.pollInterval(), defaults.unreadableAfter())));
    queue.plan(states.values(), soon);
    receivers = receiversOf(policies.keySet());
    // Last, so that no heartbeat claims a shard whose tables are not yet counted.
    shards = held;
  }

  /** Up to when a table is known to have been polled, by whichever replica had it. */
  private long since(@Nullable TableStatus status, int shard, long now) {
    if (status == null) {
      return now;
    }
    Instant through =
        context
            .model()
            .catalog(settings.name())
            .flatMap(known -> known.shard(shard))
            .map(CatalogStatus.Shard::onTimeThrough)
            .orElse(Instant.EPOCH);
    return Math.min(now, Math.max(status.polledAt().toEpochMilli(), through.toEpochMilli() - 1));
  }

  private void takeOver(PollState state, @Nullable TableStatus status, long now) {
    if (status != null && status.failure() != null) {
      outages.inherit(state.table, status.failure());
    }
    state.observe(status, now);
    states.put(state.table, state);
  }

  private List<String> receiversOf(Set<Policy> policies) {
    if (policies.isEmpty()) {
      return configuration.receiversOfCatalog(settings.name());
    }
    return policies.stream()
        .flatMap(policy -> policy.alerting().receivers().stream())
        .distinct()
        .sorted()
        .toList();
  }
}
