package io.bergwatch.query;

import static java.util.stream.Collectors.toSet;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.Signals;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.Verdict;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What may be claimed of tables at one moment. A status alone cannot say: it may be out of date.
 */
public final class StatusView {
  private final Map<String, CatalogStatus> catalogs;
  private final Cluster cluster;
  private final Instant now;
  private final Set<String> whollyObserved;

  StatusView(Map<String, CatalogStatus> catalogs, Cluster cluster, Instant now) {
    this.catalogs = catalogs;
    this.cluster = cluster;
    this.now = now;
    this.whollyObserved =
        catalogs.values().stream()
            .filter(
                catalog ->
                    catalog.shards().stream().filter(shard -> !shard.overdueAt(now)).count()
                        == cluster.shards())
            .map(CatalogStatus::catalog)
            .collect(toSet());
  }

  public Instant now() {
    return now;
  }

  /** Whether some replica is polling the table on time, and its word gets through. */
  public boolean observed(TableStatus table) {
    // The usual case is settled without working out the shard.
    if (whollyObserved.contains(table.table().catalog())
        || !now.isAfter(table.polledAt().plus(CatalogStatus.SLACK))) {
      return true;
    }
    CatalogStatus catalog = catalogs.get(table.table().catalog());
    return catalog != null
        && catalog
            .shard(cluster.shardOf(table.table().toString()))
            .filter(shard -> !shard.overdueAt(now))
            .isPresent();
  }

  /** The last verdict, but no longer {@code FRESH} once its deadline is well past. */
  public @Nullable Verdict verdict(TableStatus table) {
    Freshness freshness = table.signals() == null ? null : table.signals().freshness();
    if (freshness == null) {
      return null;
    }
    Instant deadline = freshness.deadline();
    boolean lapsed = deadline != null && now.isAfter(deadline.plus(CatalogStatus.SLACK));
    return freshness.verdict() == Verdict.FRESH && lapsed ? Verdict.UNKNOWN : freshness.verdict();
  }

  public TableState condition(TableStatus table) {
    if (table.droppedAt() != null) {
      return TableState.DROPPED;
    }
    if (!observed(table)) {
      return TableState.UNOBSERVED;
    }
    if (table.failure() != null) {
      return TableState.UNREADABLE;
    }
    Signals signals = table.signals();
    return signals == null ? TableState.UNKNOWN : judge(signals, verdict(table), table.incidents());
  }

  /** A snooze or a maintenance window keeps an incident back, and must not turn its table green. */
  private static TableState judge(
      Signals signals, @Nullable Verdict verdict, OpenIncidents incidents) {
    boolean readersAffected =
        signals.uniform() != null && signals.uniform().affectedSince() != null;
    boolean lagging =
        incidents.has(IncidentKind.UNIFORM_LAG) || (incidents.withheld() && readersAffected);
    if (incidents.has(IncidentKind.STALE) || (verdict == Verdict.STALE && !lagging)) {
      return TableState.STALE;
    }
    if (signals.breakingChanges() > 0) {
      return TableState.SCHEMA_DRIFT;
    }
    if (lagging) {
      return TableState.UNIFORM_LAG;
    }
    if (incidents.has(IncidentKind.VOLUME)) {
      return TableState.VOLUME;
    }
    if (verdict == Verdict.UNKNOWN || signals.freshness() == null || incidents.withheld()) {
      return TableState.UNKNOWN;
    }
    return verdict == null ? TableState.MEASURED : TableState.FRESH;
  }
}
