package io.bergwatch.source.catalog;

import io.bergwatch.model.policy.MaintenanceWindow;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry under {@code catalogs}.
 *
 * @param properties the type's own settings, under Iceberg's names, with secrets filled in; a
 *     {@code directory} has its root in {@code warehouse}
 * @param locations tables named one by one on the command line, by name; only {@code local} has any
 * @param include all tables, when empty
 * @param requestsPerSecond for all replicas together
 * @param timeout for one request
 * @param listInterval how often to look for new tables; null to use the poll interval
 * @param maintenance while one of these lasts, an outage of the catalog opens no incident
 */
@RecordBuilder
public record CatalogSettings(
    String name,
    String type,
    Map<String, String> properties,
    Map<TableName, String> locations,
    List<TablePattern> include,
    List<TablePattern> exclude,
    double requestsPerSecond,
    int concurrency,
    Duration timeout,
    @Nullable Duration listInterval,
    List<MaintenanceWindow> maintenance)
    implements CatalogSettingsBuilder.With {

  /** A catalog with every limit at its default. */
  public static CatalogSettings of(String name, String type, Map<String, String> properties) {
    Duration timeout = Duration.ofSeconds(20);
    return new CatalogSettings(
        name, type, properties, Map.of(), List.of(), List.of(), 100, 4, timeout, null, List.of());
  }

  /** The property's value. Throws {@link IllegalArgumentException} if it is not set. */
  public String required(String key, String example) {
    String value = properties.getOrDefault(key, "");
    if (value.isBlank()) {
      throw new IllegalArgumentException(
          "a %s catalog needs '%s': add it, as in %2$s: %s".formatted(type, key, example));
    }
    return value;
  }

  public boolean covers(TableName table) {
    return (locations.isEmpty() || locations.containsKey(table))
        && TablePattern.selects(include, exclude, table);
  }

  /** Whether a watched table could have these leading name parts, and at least that many parts. */
  public boolean mayCoverBelow(List<String> parts, int minParts) {
    return exclude.stream().noneMatch(pattern -> pattern.matchesAllBelow(parts))
        && (include.isEmpty()
            || include.stream()
                .anyMatch(each -> each.mayMatchBelow(parts) && each.allowsParts(minParts)));
  }

  public boolean coversAll() {
    return locations.isEmpty() && include.isEmpty() && exclude.isEmpty();
  }

  /** Leaves out the properties, which hold secrets. */
  @Override
  public String toString() {
    return name + " (" + type + ")";
  }
}
