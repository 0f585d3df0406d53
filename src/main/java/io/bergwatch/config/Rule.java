package io.bergwatch.config;

import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.signal.SettingValues;
import java.util.List;

/**
 * Values for the tables that some patterns select.
 *
 * @param origin where it was written, for messages
 */
record Rule(
    String origin, List<TablePattern> match, List<TablePattern> exclude, SettingValues values) {

  private static final List<TablePattern> EVERY_TABLE = List.of(TablePattern.parse("**"));

  static Rule forEveryTable(String origin, SettingValues values) {
    return new Rule(origin, EVERY_TABLE, List.of(), values);
  }

  boolean matches(TableName table) {
    return TablePattern.anyMatches(match, table) && !TablePattern.anyMatches(exclude, table);
  }

  boolean hasContract() {
    return values.get(GeneralSettings.CONTRACT).flatMap(path -> path).isPresent();
  }

  boolean mayMatchBelow(List<String> leadingParts) {
    return match.stream().anyMatch(pattern -> pattern.mayMatchBelow(leadingParts));
  }
}
