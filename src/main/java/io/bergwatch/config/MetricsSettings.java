package io.bergwatch.config;

import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import java.util.List;

/**
 * Which tables get series of their own.
 *
 * @param include all tables, when empty
 */
public record MetricsSettings(
    List<TablePattern> include, List<TablePattern> exclude, int maxTables) {
  public static final MetricsSettings DEFAULT = new MetricsSettings(List.of(), List.of(), 20_000);

  public boolean covers(TableName table) {
    return TablePattern.selects(include, exclude, table);
  }
}
