package io.bergwatch.web.api;

import static java.util.Comparator.naturalOrder;

import io.bergwatch.model.event.Outage;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.table.Problem;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The polling status of one catalog.
 *
 * @param heardAt the last heartbeat of any replica that polls it
 * @param polledThrough every poll that was due before this has been made
 * @param error why most or all of it cannot be read
 * @param incompleteListing why new tables may be missed in some part of it
 */
@SchemaName("CatalogReport")
public record CatalogReport(
    String catalog,
    String type,
    State state,
    int tables,
    int overdueTables,
    @Nullable Instant heardAt,
    @Nullable Instant polledThrough,
    @Nullable Instant failingSince,
    @Nullable Problem error,
    @Nullable Problem incompleteListing) {

  /** Only {@code WATCHED} is healthy. */
  @SchemaName("CatalogReport.State")
  public enum State {
    UNREACHABLE,
    /** Polls are late, or heartbeats have stopped. */
    OVERDUE,
    /** It is configured, and has not been listed yet. */
    STARTING,
    WATCHED
  }

  static CatalogReport starting(CatalogSettings settings) {
    return new CatalogReport(
        settings.name(), settings.type(), State.STARTING, 0, 0, null, null, null, null, null);
  }

  static CatalogReport of(CatalogStatus status, Instant now) {
    Optional<Outage> outage = status.outage();
    int overdue = status.overdueTables(now);
    boolean silent = status.silentAt(now);
    State onTime = status.listing() ? State.STARTING : State.WATCHED;
    State polling = overdue > 0 || silent ? State.OVERDUE : onTime;
    return new CatalogReport(
        status.catalog(),
        status.catalogType(),
        outage.isPresent() ? State.UNREACHABLE : polling,
        status.shards().stream().mapToInt(CatalogStatus.Shard::tables).sum(),
        overdue,
        status.heardAt(),
        status.shards().stream()
            .map(CatalogStatus.Shard::onTimeThrough)
            .min(naturalOrder())
            .orElse(null),
        outage.map(Outage::since).orElse(null),
        outage.map(Outage::problem).orElse(null),
        status.incompleteListing());
  }
}
