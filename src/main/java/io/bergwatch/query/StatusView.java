package io.bergwatch.query;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.event.Outage;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Warning;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.signal.eventtime.EventTime;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of tables at one moment, as {@code check}, the API, the pages and the metrics show it.
 * A status alone cannot give it, since the status may be out of date.
 */
public final class StatusView {
  private final Map<String, CatalogStatus> catalogs;
  private final ToIntFunction<String> shardOf;
  private final Instant now;
  private final Set<String> healthyCatalogs;

  StatusView(
      Map<String, CatalogStatus> catalogs, int shards, ToIntFunction<String> shardOf, Instant now) {
    this.catalogs = catalogs;
    this.shardOf = shardOf;
    this.now = now;
    this.healthyCatalogs =
        catalogs.values().stream()
            .filter(catalog -> healthyShards(catalog, now) == shards)
            .map(CatalogStatus::catalog)
            .collect(toSet());
  }

  private static long healthyShards(CatalogStatus catalog, Instant now) {
    return catalog.shards().stream()
        .filter(shard -> !shard.overdueAt(now) && shard.outage() == null)
        .count();
  }

  /** For a command that has just read the table itself. */
  public static StatusView after(Poll poll) {
    return new StatusView(Map.of(), 1, key -> 0, poll.startedAt());
  }

  public Instant now() {
    return now;
  }

  public TableState state(TableStatus table) {
    if (table.droppedAt() != null) {
      return TableState.DROPPED;
    }
    if (!observed(table)) {
      return TableState.UNOBSERVED;
    }
    if (failure(table) != null) {
      return TableState.UNREADABLE;
    }
    List<TableState> problems = problems(table);
    if (!problems.isEmpty()) {
      return problems.get(0);
    }
    Freshness freshness = table.measurement(Freshness.KEY);
    if (freshness == null || table.unknownBecause() != null) {
      return TableState.UNKNOWN;
    }
    Verdict verdict = freshness.verdictAt(now);
    if (verdict == null) {
      EventTime eventTime = table.measurement(EventTime.KEY);
      return eventTime != null && eventTime.verdict() == Verdict.FRESH
          ? TableState.FRESH
          : TableState.MEASURED;
    }
    return verdict == Verdict.FRESH ? TableState.FRESH : TableState.UNKNOWN;
  }

  /**
   * What the signals found, worst first. A table counts under each, whatever its {@link #state}. A
   * finding counts even if a snooze withholds its incident. An incident counts while it is open.
   */
  public static List<TableState> problems(TableStatus table) {
    if (table.findings().isEmpty() && table.incidents().open().isEmpty()) {
      return List.of();
    }
    return Stream.concat(
            table.findings().stream().map(Finding::kind),
            table.incidents().open().stream().map(Incident::kind))
        .filter(
            kind -> !IncidentKinds.isAboutAbsence(kind) && !kind.equals(IncidentKind.UNREADABLE))
        .map(TableState::of)
        .distinct()
        .sorted(comparingInt(TableState::rank))
        .toList();
  }

  /** Whether some replica is polling the table on time, or reports that its catalog is down. */
  public boolean observed(TableStatus table) {
    return healthyCatalogs.contains(table.table().catalog())
        || !now.isAfter(table.polledAt().plus(CatalogStatus.SLACK))
        || shard(table).filter(shard -> !shard.overdueAt(now)).isPresent()
        || totalOutage(table).isPresent();
  }

  /** Why the table cannot be read. A total outage counts even before its own poll has failed. */
  public @Nullable Failure failure(TableStatus table) {
    if (table.failure() != null || healthyCatalogs.contains(table.table().catalog())) {
      return table.failure();
    }
    return totalOutage(table)
        .map(outage -> new Failure(outage.problem(), outage.since(), true, false))
        .orElse(null);
  }

  private Optional<Outage> totalOutage(TableStatus table) {
    CatalogStatus catalog = catalogs.get(table.table().catalog());
    return catalog == null || catalog.silentAt(now)
        ? Optional.empty()
        : shard(table).map(CatalogStatus.Shard::outage).filter(Outage::total);
  }

  private Optional<CatalogStatus.Shard> shard(TableStatus table) {
    return Optional.ofNullable(catalogs.get(table.table().catalog()))
        .flatMap(catalog -> catalog.shard(shardOf.applyAsInt(table.table().toString())));
  }

  /** What the readers and the signals found odd about a table. */
  public static List<Warning> warnings(TableStatus table) {
    List<Warning> all =
        new ArrayList<>(table.facts() == null ? List.of() : table.facts().warnings());
    Stream.ofNullable(table.measurement(Freshness.KEY))
        .flatMap(Freshness::warnings)
        .forEach(all::add);
    return all;
  }
}
