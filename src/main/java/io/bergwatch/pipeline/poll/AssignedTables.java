package io.bergwatch.pipeline.poll;

import io.bergwatch.config.Configuration;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.OutageDetector;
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
import org.jspecify.annotations.Nullable;

/**
 * Which of a catalog's tables this replica watches: those of its shards that are listed, or that
 * have a status. A table that a listing lacks stays, since only a direct read proves a drop.
 */
final class AssignedTables {
  private final CatalogSettings settings;
  private final Catalog catalog;
  private final PollerContext replica;
  private final PollQueue timetable;
  private final OutageDetector outages;
  private final Map<TableName, PollState> watches = new ConcurrentHashMap<>();
  private List<TableName> listed = List.of();
  private Set<TableName> known = Set.of();
  private Configuration configuration;
  private volatile Set<Integer> shards = Set.of();
  private volatile List<String> receivers = List.of();

  AssignedTables(
      CatalogSettings settings,
      Catalog catalog,
      PollerContext replica,
      PollQueue timetable,
      OutageDetector outages,
      Configuration configuration) {
    this.settings = settings;
    this.catalog = catalog;
    this.replica = replica;
    this.timetable = timetable;
    this.outages = outages;
    this.configuration = configuration;
  }

  @Nullable PollState watchOf(TableName table) {
    return watches.get(table);
  }

  /** Everyone whom any table of the catalog would notify, on whichever replica it is. */
  List<String> receivers() {
    return receivers;
  }

  synchronized void assign(Configuration configuration, Set<Integer> shards) {
    if (configuration != this.configuration || !shards.equals(this.shards)) {
      this.configuration = configuration;
      known = gather();
      rebuild(shards);
    }
  }

  synchronized void list(List<TableName> tables) {
    listed = tables;
    Set<TableName> gathered = gather();
    if (!gathered.equals(known)) {
      known = gathered;
      rebuild(shards);
    }
  }

  /** How far each shard has come. */
  List<Progress> progress(Instant now) {
    Set<Integer> held = shards;
    int[] tables = new int[replica.cluster().shards()];
    long[] through = new long[tables.length];
    Arrays.fill(through, now.toEpochMilli());
    for (PollState watch : watches.values()) {
      tables[watch.shard]++;
      through[watch.shard] = Math.min(through[watch.shard], watch.owedSince());
    }
    return held.stream()
        .sorted()
        .map(shard -> new Progress(shard, tables[shard], Instant.ofEpochMilli(through[shard])))
        .toList();
  }

  private Set<TableName> gather() {
    Set<TableName> tables = new HashSet<>(known.size() * 2);
    replica
        .model()
        .tablesOf(settings.name())
        .map(TableStatus::table)
        .filter(settings::covers)
        .forEach(tables::add);
    tables.addAll(listed);
    return tables;
  }

  private void rebuild(Set<Integer> held) {
    long now = replica.clock().millis();
    IdentityHashMap<Policy, PollAttempt.Resolved> policies = new IdentityHashMap<>();
    Map<BatchSchedule, BatchSchedule> rotas = new HashMap<>();
    List<PollState> soon = new ArrayList<>();
    watches.values().removeIf(watch -> !known.contains(watch.table) || !held.contains(watch.shard));
    for (TableName table : known) {
      PollAttempt.Resolved policy =
          policies.computeIfAbsent(configuration.policyFor(table), PollAttempt.Resolved::new);
      PollState watch = watches.get(table);
      String key = watch == null ? table.toString() : watch.key;
      int shard = replica.cluster().shardOf(key);
      if (!held.contains(shard)) {
        continue;
      }
      BatchSchedule rota =
          rotas.computeIfAbsent(
              new BatchSchedule(catalog.batchOf(table), policy.value().pollInterval()),
              same -> same);
      TableStatus status = replica.model().table(key).orElse(null);
      boolean outdated = status == null || !status.policyDigest().equals(policy.digest());
      if (watch == null) {
        watch =
            new PollState(
                table, key, shard, policy, rota, rota.slotAfter(since(status, shard, now)));
        takeOver(watch, status, now);
      } else {
        outdated &= !watch.policy().digest().equals(policy.digest());
        watch.reassign(policy, rota, now);
      }
      if (outdated) {
        soon.add(watch);
      }
    }
    Policy defaults = configuration.defaults();
    outages.watch(
        watches.keySet(),
        Collections.min(List.of(defaults.pollInterval(), defaults.unreadableAfter())));
    timetable.plan(watches.values(), soon);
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
        replica
            .model()
            .catalog(settings.name())
            .flatMap(known -> known.shard(shard))
            .map(CatalogStatus.Shard::onTimeThrough)
            .orElse(Instant.EPOCH);
    return Math.min(now, Math.max(status.polledAt().toEpochMilli(), through.toEpochMilli() - 1));
  }

  private void takeOver(PollState watch, @Nullable TableStatus status, long now) {
    if (status != null && status.failure() != null) {
      outages.inherit(watch.table, status.failure().problem());
    }
    watch.observe(status, now);
    watches.put(watch.table, watch);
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
