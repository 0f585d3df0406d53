package io.bergwatch.config;

import io.bergwatch.model.table.TablePattern;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.CatalogSettingsBuilder;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.text.Spelling;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads one entry under {@code catalogs}. */
record CatalogReader(TypeValidators validators, Consumer<String> warnings) {
  static final List<String> OWN_KEYS =
      List.of(
          "type",
          "requests-per-second",
          "concurrency",
          "timeout",
          "list-interval",
          "include",
          "exclude");

  CatalogSettings read(String name, YamlValue entry) {
    YamlSection section = new YamlSection(entry, entry.entries());
    Map<String, String> properties = properties(entry);
    String type = section.required("type", "rest").oneOf(validators.catalogTypes());
    CatalogSettingsBuilder builder = CatalogSettings.of(name, type, properties).with();
    builder.include(patterns(section, "include", name)).exclude(patterns(section, "exclude", name));
    section
        .optional("requests-per-second")
        .map(value -> value.as(CatalogReader::rate))
        .ifPresent(builder::requestsPerSecond);
    section.optional("concurrency").map(value -> value.count(1)).ifPresent(builder::concurrency);
    duration(section, "timeout").ifPresent(builder::timeout);
    duration(section, "list-interval").ifPresent(builder::listInterval);
    CatalogSettings settings = builder.build();
    try {
      validators.catalog().accept(settings);
    } catch (IllegalArgumentException e) {
      throw entry.error(String.valueOf(e.getMessage()));
    }
    return settings;
  }

  private Map<String, String> properties(YamlValue entry) {
    Map<String, String> properties = new TreeMap<>();
    Map<String, YamlValue> entries = new LinkedHashMap<>(entry.flattened());
    entries.keySet().removeAll(OWN_KEYS);
    entries.forEach(
        (key, value) -> {
          properties.put(key, value.text());
          Spelling.nearest(key, OWN_KEYS)
              .map(
                  ownKey ->
                      "%s: '%s' is passed to the catalog as a property: did you mean '%s'?"
                          .formatted(value.place(), key, ownKey))
              .ifPresent(warnings);
        });
    Secrets.registerAmong(properties);
    return Collections.unmodifiableMap(properties);
  }

  /** A pattern without the catalog's name would silently leave every table unwatched. */
  private static List<TablePattern> patterns(YamlSection section, String key, String catalog) {
    List<TablePattern> patterns = TablePatterns.read(section, key);
    for (TablePattern pattern : patterns) {
      if (!pattern.mayMatchBelow(List.of(catalog))) {
        throw section
            .required(key, "")
            .error(
                "%s: '%s' can match no table of this catalog: begin with its name, as in %s.%2$s"
                    .formatted(key, pattern, catalog));
      }
    }
    return patterns;
  }

  private static Optional<Duration> duration(YamlSection section, String key) {
    return section.optional(key).map(value -> value.as(Durations::parsePositive));
  }

  private static double rate(String text) {
    if (!text.matches("\\d{1,9}(\\.\\d+)?") || Double.parseDouble(text) == 0) {
      throw new IllegalArgumentException(
          "'" + text + "' is not valid: write a number above 0, such as 50 or 0.5");
    }
    return Double.parseDouble(text);
  }
}
