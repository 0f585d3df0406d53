package io.bergwatch.config;

import io.bergwatch.model.table.TablePattern;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.text.Spelling;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads one entry under {@code catalogs}. */
final class CatalogReader {
  static final List<String> OWN_KEYS =
      List.of(
          "type",
          "requests-per-second",
          "concurrency",
          "timeout",
          "list-interval",
          "include",
          "exclude");

  private final TypeValidators checks;
  private final Consumer<String> warnings;

  CatalogReader(TypeValidators checks, Consumer<String> warnings) {
    this.checks = checks;
    this.warnings = warnings;
  }

  CatalogSettings read(String name, YamlValue entry) {
    YamlSection own = new YamlSection(entry, entry.entries());
    Map<String, String> properties = properties(entry);
    String type = own.required("type", "rest").oneOf(checks.catalogTypes());
    CatalogSettings usual = CatalogSettings.of(name, type, properties);
    CatalogSettings settings =
        new CatalogSettings(
            name,
            type,
            properties,
            Map.of(),
            patterns(own, "include", name),
            patterns(own, "exclude", name),
            own.optional("requests-per-second")
                .map(value -> value.as(CatalogReader::rate))
                .orElse(usual.requestsPerSecond()),
            own.optional("concurrency").map(value -> value.count(1)).orElse(usual.concurrency()),
            span(own, "timeout").orElse(usual.timeout()),
            span(own, "list-interval").orElse(null));
    try {
      checks.catalog().accept(settings);
    } catch (IllegalArgumentException e) {
      throw entry.error(String.valueOf(e.getMessage()));
    }
    return settings;
  }

  private Map<String, String> properties(YamlValue entry) {
    Map<String, String> properties = new TreeMap<>();
    entry
        .flattened()
        .forEach(
            (key, value) -> {
              if (OWN_KEYS.contains(key)) {
                return;
              }
              properties.put(key, value.text());
              Spelling.nearest(key, OWN_KEYS)
                  .ifPresent(
                      meant ->
                          warnings.accept(
                              "%s: '%s' is passed to the catalog as a property: did you mean '%s'?"
                                  .formatted(value.place(), key, meant)));
            });
    Secrets.registerAmong(properties);
    return Collections.unmodifiableMap(properties);
  }

  /** A pattern without the catalog's name would quietly leave every table unwatched. */
  private static List<TablePattern> patterns(YamlSection own, String key, String catalog) {
    List<TablePattern> patterns = TablePatterns.read(own, key);
    for (TablePattern pattern : patterns) {
      if (!pattern.mayMatchBelow(List.of(catalog))) {
        throw own.required(key, "")
            .error(
                "%s: '%s' can match no table of this catalog: begin with its name, as in %s.%2$s"
                    .formatted(key, pattern, catalog));
      }
    }
    return patterns;
  }

  private static Optional<Duration> span(YamlSection own, String key) {
    return own.optional(key).map(value -> value.as(Durations::parsePositive));
  }

  private static double rate(String text) {
    if (!text.matches("\\d{1,9}(\\.\\d+)?") || Double.parseDouble(text) == 0) {
      throw new IllegalArgumentException(
          "'" + text + "' will not do: write a number above 0, such as 50 or 0.5");
    }
    return Double.parseDouble(text);
  }
}
