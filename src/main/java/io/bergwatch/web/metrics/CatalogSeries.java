package io.bergwatch.web.metrics;

import static io.bergwatch.web.metrics.Family.gauge;

import io.bergwatch.model.status.CatalogStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of each catalog, combined from the heartbeats of all replicas. */
final class CatalogSeries {
  static void write(Exposition out, List<CatalogStatus> catalogs, Instant now) {
    Exposition.FamilyWriter<CatalogStatus> each =
        out.forItems(catalogs, catalog -> Labels.of("catalog", catalog.catalog()));
    each.family(
        gauge("catalog_up", "0 while the catalog or its storage is failing at large."),
        catalog -> up(catalog, now));
    each.family(
        gauge(
            "catalog_listing_incomplete",
            "1 while tables may be missing because a listing failed."),
        catalog -> catalog.incompleteListing() != null);
    each.family(
        gauge("catalog_overdue_tables", "Tables in shards whose polls are late."),
        catalog -> catalog.overdueTables(now));
    each.family(
        gauge(
            "catalog_heartbeat_timestamp_seconds",
            "When any replica last reported on the catalog."),
        CatalogStatus::heardAt);
  }

  /** Unknown if the last heartbeat reported no outage, but is too old. */
  private static @Nullable Boolean up(CatalogStatus catalog, Instant now) {
    if (catalog.outage().isPresent()) {
      return false;
    }
    return catalog.silentAt(now) ? null : true;
  }
}
