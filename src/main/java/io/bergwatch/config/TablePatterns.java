package io.bergwatch.config;

import io.bergwatch.model.table.TablePattern;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.util.List;

/** Reads patterns of table names from the file. */
final class TablePatterns {
  static List<TablePattern> read(YamlValue value) {
    return value.list(item -> item.as(TablePatterns::pattern));
  }

  /** None when the section lacks the key. */
  static List<TablePattern> read(YamlSection section, String key) {
    return section.optional(key).map(TablePatterns::read).orElse(List.of());
  }

  private static TablePattern pattern(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("the pattern is empty: write \"**\" for every table");
    }
    if (!text.contains("`") && text.contains(",")) {
      throw new IllegalArgumentException(
          "write several patterns as a list, as in [\"a.*\", \"b.*\"], and back-quote a name that has a comma");
    }
    return TablePattern.parse(text);
  }
}
