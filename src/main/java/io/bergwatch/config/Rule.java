package io.bergwatch.config;

import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.signal.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Values for the tables that some patterns select.
 *
 * @param origin where it was written, for people
 */
record Rule(
    String origin,
    List<TablePattern> match,
    List<TablePattern> exclude,
    Map<Setting<?>, Object> values) {

  private static final List<TablePattern> EVERY_TABLE = List.of(TablePattern.parse("**"));

  static Rule forEveryTable(String origin, Map<Setting<?>, Object> values) {
    return new Rule(origin, EVERY_TABLE, List.of(), values);
  }

  boolean matches(TableName table) {
    return TablePattern.anyMatches(match, table) && !TablePattern.anyMatches(exclude, table);
  }

  boolean mayMatchBelow(List<String> leadingParts) {
    return match.stream().anyMatch(pattern -> pattern.mayMatchBelow(leadingParts));
  }

  @SuppressWarnings("unchecked") // A value is only ever stored under the setting that read it.
  <T> Optional<T> get(Setting<T> setting) {
    return Optional.ofNullable((T) values.get(setting));
  }
}
