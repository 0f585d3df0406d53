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
import java.util.function.Predicate;

/** Finds the tables and catalogs that have a status, but are no longer configured. */
final class UnwatchedTableCleaner {
  /** A catalog with a recent heartbeat is in another replica's configuration, which is newer. */
  private static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(15);

  static List<Event> find(
      Configuration configuration, ReadModel model, Predicate<String> owned, Instant now) {
    Map<String, CatalogSettings> configured =
        configuration.catalogs().stream().collect(toMap(CatalogSettings::name, each -> each));
    List<String> keys = new ArrayList<>();
    for (CatalogStatus catalog : model.catalogs()) {
      CatalogSettings settings = configured.get(catalog.catalog());
      boolean configuredElsewhere =
          settings == null && now.isBefore(catalog.heardAt().plus(HEARTBEAT_TIMEOUT));
      if (configuredElsewhere || (settings != null && settings.coversAll())) {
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
}
