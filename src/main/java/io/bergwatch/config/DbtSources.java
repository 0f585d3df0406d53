package io.bergwatch.config;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** The {@code freshness} and {@code loaded_at_field} of dbt's sources, as the keys of a rule. */
final class DbtSources {
  /** dbt's {@code warn_after} or {@code error_after}. Both parts are null where it is not set. */
  record Threshold(@Nullable Long count, @Nullable String period) {
    Optional<Duration> span() {
      return count == null || period == null
          ? Optional.empty()
          : Optional.of(Durations.parse(count + " " + period));
    }
  }

  record Freshness(
      @JsonProperty("warn_after") @Nullable Threshold warnAfter,
      @JsonProperty("error_after") @Nullable Threshold errorAfter) {}

  private DbtSources() {}

  /**
   * Manifests have bounds only for a plain column, so the age of an expression is taken to be that
   * of the last commit.
   */
  static Map<String, String> ruleOf(@Nullable Freshness freshness, @Nullable String loadedAtField) {
    Duration warning =
        freshness == null || freshness.warnAfter() == null
            ? null
            : freshness.warnAfter().span().orElse(null);
    Duration error =
        freshness == null || freshness.errorAfter() == null
            ? null
            : freshness.errorAfter().span().orElse(null);
    if (warning == null && error == null) {
      return Map.of();
    }
    String column = requireNonNullElse(loadedAtField, "").strip().replaceAll("[\"`]", "");
    boolean plain = column.matches("(?U)[\\w.]+");
    String section = plain ? "event-time." : "freshness.";
    Map<String, String> rule =
        new TreeMap<>(plain ? Map.of("event-time.column", column) : Map.of());
    if (warning != null && error != null && error.compareTo(warning) > 0) {
      rule.put(section + "max-age.warning", Durations.print(warning));
      rule.put(section + "max-age.critical", Durations.print(error));
    } else {
      rule.put(section + "max-age", Durations.print(ObjectUtils.min(warning, error)));
    }
    return rule;
  }

  /** From a file of a dbt project, by schema and table. */
  static Map<String, ContractFile.Terms> read(YamlValue root) {
    Map<String, ContractFile.Terms> terms = new LinkedHashMap<>();
    for (YamlValue source : OdcsContract.items(root, "sources")) {
      for (YamlValue table : OdcsContract.items(source, "tables")) {
        List<YamlValue> levels =
            Stream.of(source, table)
                .flatMap(
                    each ->
                        Stream.concat(
                            Stream.of(each), Stream.ofNullable(each.entries().get("config"))))
                .toList();
        String field =
            levels.stream()
                .flatMap(level -> OdcsContract.text(level, "loaded_at_field").stream())
                .reduce(null, (earlier, later) -> later);
        terms.put(
            nameOf(source, "schema") + "." + nameOf(table, "identifier"),
            new ContractFile.Terms(null, ruleOf(freshnessOf(levels), field)));
      }
    }
    return terms;
  }

  /** A table's threshold replaces its source's, and {@code null} removes it. */
  private static Freshness freshnessOf(List<YamlValue> levels) {
    Map<String, @Nullable Threshold> thresholds = new HashMap<>();
    for (YamlValue freshness :
        levels.stream()
            .flatMap(level -> Stream.ofNullable(level.entries().get("freshness")))
            .toList()) {
      if (freshness.isBlank()) {
        thresholds.clear();
      }
      freshness
          .entries()
          .forEach(
              (key, value) ->
                  thresholds.put(
                      key, !key.endsWith("_after") || value.isBlank() ? null : thresholdOf(value)));
    }
    return new Freshness(thresholds.get("warn_after"), thresholds.get("error_after"));
  }

  private static Threshold thresholdOf(YamlValue value) {
    YamlSection keys = value.section(List.of("count", "period"));
    return new Threshold(
        (long) keys.required("count", "12").count(0),
        keys.required("period", "hour").oneOf(List.of("minute", "hour", "day")));
  }

  private static String nameOf(YamlValue element, String key) {
    return OdcsContract.text(element, key)
        .or(() -> OdcsContract.text(element, "name"))
        .orElseThrow(() -> element.error("this has no name: add one"));
  }
}
