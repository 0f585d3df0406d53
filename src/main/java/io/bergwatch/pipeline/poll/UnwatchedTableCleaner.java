package io.bergwatch.pipeline.poll;

import static java.util.stream.Collectors.toMap;

import io.bergwatch.config.Configuration;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Keys;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.ReadModel;
import io.bergwatch.source.catalog.CatalogSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the tables and catalogs that have a status, but are no longer configured. */
final class UnwatchedTableCleaner {
  /** A catalog with a recent heartbeat is in another replica's configuration, which is newer. */
  private static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(15);

  private static final Duration MAX_FIRST_SCAN = Duration.ofHours(1);

  static List<Event> find(
      Configuration configuration, ReadModel model, Predicate<String> owned, Instant now) {
    Map<String, CatalogSettings> configured =
        configuration.catalogs().stream().collect(toMap(CatalogSettings::name, each -> each));
    List<String> keys = new ArrayList<>();
    for (CatalogStatus catalog : model.catalogs()) {
      CatalogSettings settings = configured.get(catalog.catalog());
      boolean undecided =
          settings == null
              && (isConfiguredElsewhere(catalog, now)
                  || mayBeRenamed(configured.keySet(), model, now));
      if (undecided || (settings != null && settings.coversAll())) {
        continue;
      }
      List<String> tables =
          model
              .tablesOf(catalog.catalog())
              .map(TableStatus::table)
              .filter(table -> settings == null || !settings.covers(table))
              .map(TableName::toString)
              .toList();
      keys.addAll(tables);
      if (settings == null && tables.isEmpty()) {
        keys.add(Keys.ofCatalog(catalog.catalog()));
      }
    }
    return keys.stream().filter(owned).<Event>map(key -> new Event.Unwatched(key, now)).toList();
  }

  static boolean isConfiguredElsewhere(CatalogStatus catalog, Instant now) {
    return now.isBefore(catalog.heardAt().plus(HEARTBEAT_TIMEOUT));
  }

  /**
   * A new catalog may be an old one renamed. Its tables then take their state from the old names.
   */
  private static boolean mayBeRenamed(Set<String> configured, ReadModel model, Instant now) {
    return configured.stream()
        .map(name -> model.catalog(name).orElse(null))
        .anyMatch(other -> other == null || isInFirstScan(other, now));
  }

  private static boolean isInFirstScan(CatalogStatus catalog, Instant now) {
    Instant since = catalog.watchedSince();
    return since != null
        && now.isBefore(since.plus(MAX_FIRST_SCAN))
        && (catalog.listing() || catalog.unreadTables() > 0);
  }
}
