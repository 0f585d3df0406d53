package io.bergwatch.web.metrics;

import static io.bergwatch.web.metrics.Family.gauge;

import io.bergwatch.model.status.CatalogStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where each catalog stands, by the word of all replicas. */
final class CatalogSeries {
  private CatalogSeries() {}

  static void write(Exposition out, List<CatalogStatus> catalogs, Instant now) {
    Exposition.Subjects<CatalogStatus> each =
        out.about(catalogs, catalog -> Labels.of("catalog", catalog.catalog()));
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

  /** Unknown when no replica has reported for a while and the last word was good. */
  private static @Nullable Boolean up(CatalogStatus catalog, Instant now) {
    if (catalog.outage().isPresent()) {
      return false;
    }
    return catalog.silentAt(now) ? null : true;
  }
}
