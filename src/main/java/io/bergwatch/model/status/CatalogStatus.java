package io.bergwatch.model.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.event.Outage;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Warning;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of a catalog, from the heartbeats of all replicas.
 *
 * @param overdueSince since when some shard's polls have been late
 * @param watchedSince its first heartbeat; null while the first release keeps the status
 * @param listing whether the replica that reported last has yet to list the catalog
 * @param blindSpots what in the configuration lets problems of its tables go unnoticed
 */
@JsonTypeName("catalog_status")
@RecordBuilder
public record CatalogStatus(
    String catalog,
    String catalogType,
    Instant heardAt,
    List<Shard> shards,
    @Nullable Problem incompleteListing,
    @Nullable Instant overdueSince,
    OpenIncidents incidents,
    @Nullable Instant watchedSince,
    boolean listing,
    @Nullable List<Warning> blindSpots)
    implements Status, CatalogStatusBuilder.With {

  /** How late a poll, or its event, may be before its table counts as unobserved. */
  public static final Duration SLACK = Duration.ofSeconds(30);

  /**
   * The latest report on one shard, from the replica that owned it then.
   *
   * @param unread how many of its tables await their first read; null from the first release
   */
  public record Shard(
      int number,
      int tables,
      Instant onTimeThrough,
      @Nullable Outage outage,
      @Nullable Integer unread) {
    public boolean overdueAt(Instant now) {
      return now.isAfter(onTimeThrough.plus(SLACK));
    }
  }

  /** Whether no replica has reported on the catalog for a while. */
  public boolean silentAt(Instant now) {
    return now.isAfter(heardAt.plus(SLACK));
  }

  public Optional<Shard> shard(int number) {
    return shards.stream().filter(shard -> shard.number() == number).findAny();
  }

  /** The longest-standing outage that any replica reports. */
  public Optional<Outage> outage() {
    return shards.stream()
        .map(Shard::outage)
        .filter(Objects::nonNull)
        .min(Comparator.comparing(Outage::since));
  }

  /** How many tables are in shards whose polls are late. */
  public int overdueTables(Instant now) {
    return shards.stream().filter(shard -> shard.overdueAt(now)).mapToInt(Shard::tables).sum();
  }

  public int unreadTables() {
    return shards.stream().mapToInt(shard -> requireNonNullElse(shard.unread(), 0)).sum();
  }

  /** Whether a replica of the first release is polling the catalog, or applying its heartbeats. */
  public boolean hasFirstReleaseReplicaAt(Instant now) {
    return !silentAt(now) && shards.stream().anyMatch(shard -> shard.unread() == null);
  }
}
