package io.bergwatch.config;

import io.bergwatch.model.lineage.Dataset;
import io.bergwatch.model.lineage.DeclaredLineage;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The section {@code lineage}, with its dbt manifest read.
 *
 * @param dbtSources the keys of a rule, by schema and table in lower case
 */
record LineageSettings(
    Map<Dataset, List<Dataset>> dbtInputs,
    Map<String, Map<String, String>> dbtSources,
    Duration lapseAfter) {
  private static final List<String> KEYS = List.of("dbt-manifest", "dbt-freshness", "lapse-after");

  static LineageSettings read(@Nullable YamlValue value) {
    Map<String, YamlValue> keys = value == null ? Map.of() : value.section(KEYS).entries();
    Duration lapseAfter =
        Optional.ofNullable(keys.get("lapse-after"))
            .map(span -> span.as(Durations::parsePositive))
            .orElse(Duration.ofDays(35));
    boolean asRules =
        Optional.ofNullable(keys.get("dbt-freshness")).map(YamlValue::flag).orElse(true);
    return Optional.ofNullable(keys.get("dbt-manifest"))
        .map(
            path ->
                path.readFile(
                    file -> {
                      DbtManifest manifest = DbtManifest.read(file);
                      return new LineageSettings(
                          manifest.inputs(),
                          asRules ? manifest.sourceRules() : Map.of(),
                          lapseAfter);
                    }))
        .orElse(new LineageSettings(Map.of(), Map.of(), lapseAfter));
  }

  DeclaredLineage declared(RuleBook rules) {
    return new DeclaredLineage(
        rules.maySet(GeneralSettings.DEPENDS_ON)
            ? (table, properties) -> rules.of(table, properties).dependsOn()
            : null,
        dbtInputs,
        lapseAfter);
  }
}
