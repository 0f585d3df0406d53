package io.bergwatch.config;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.bergwatch.model.table.RuleProperties;
import io.bergwatch.model.table.Warning;
import io.bergwatch.support.text.Spelling;
import io.bergwatch.support.yaml.ConfigurationException;
import io.bergwatch.support.yaml.YamlValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/** Which keys of a rule a table's own properties may set. */
final class TableProperties {
  static final TableProperties OFF = new TableProperties(Set.of());

  /**
   * These name an address or a file, decide what the catalog is asked, or must be known before the
   * table is.
   */
  private static final Set<String> NEVER =
      Set.of("runbook", "contract", "uniform.delta-log", "branch", "poll-interval", "required");

  /** Each key, and each section. */
  private static final Set<String> SETTABLE =
      GeneralSettings.WITH_SIGNALS.stream()
          .flatMap(setting -> Stream.of(setting.path(), setting.section()))
          .filter(key -> !key.isEmpty() && !NEVER.contains(key))
          .collect(toCollection(TreeSet::new));

  private final Set<String> allowed;

  private TableProperties(Set<String> allowed) {
    this.allowed = allowed;
  }

  static TableProperties read(YamlValue value) {
    if (Stream.of("on", "off", "true", "false", "yes", "no").anyMatch(value::is)) {
      return value.flag() ? new TableProperties(SETTABLE) : OFF;
    }
    return new TableProperties(
        Set.copyOf(
            value.list(
                key ->
                    key.as(
                        typed ->
                            Spelling.oneOf(
                                Strings.CS.removeStart(typed, RuleProperties.PREFIX), SETTABLE)))));
  }

  boolean isOn() {
    return !allowed.isEmpty();
  }

  boolean allows(String key) {
    Predicate<String> covers = other -> key.equals(other) || key.startsWith(other + ".");
    return allowed.stream().anyMatch(covers) && NEVER.stream().noneMatch(covers);
  }

  /**
   * A rule for each key or section. One that cannot be used is a warning instead, and leaves the
   * others standing.
   */
  List<Rule> rulesOf(Map<String, String> properties, RuleReader reader, List<Warning> warnings) {
    Map<String, Map<String, String>> sections = new TreeMap<>();
    new TreeMap<>(properties)
        .forEach(
            (key, value) -> {
              if (!allows(key)) {
                boolean known = NEVER.contains(key) || SETTABLE.contains(key);
                warnings.add(
                    warning(
                        List.of(key),
                        known
                            ? "table-properties does not let a table set it"
                            : "there is no such key: " + Spelling.advice(key, allowed)));
              } else if (value.equals(RuleProperties.WITHHELD)) {
                warnings.add(
                    warning(
                        List.of(key),
                        "a property may hold no address or reference, and at most 500 characters"));
              } else {
                sections
                    .computeIfAbsent(key.split("\\.", 2)[0], first -> new TreeMap<>())
                    .put(key, value.strip().replaceFirst("^\\[(.*)]$", "$1"));
              }
            });
    List<Rule> rules = new ArrayList<>();
    sections
        .values()
        .forEach(
            section -> {
              try {
                rules.add(reader.readDotted("table property", section));
              } catch (ConfigurationException e) {
                warnings.add(
                    warning(section.keySet(), Strings.CS.removeStart(e.getMessage(), "rule: ")));
              }
            });
    return rules;
  }

  private static Warning warning(Collection<String> keys, String cause) {
    return new Warning(
        "bad_table_property",
        "The central rule stands in place of %s: %s."
            .formatted(
                keys.stream()
                    .map(key -> "`" + RuleProperties.PREFIX + key + "`")
                    .collect(joining(" and ")),
                cause));
  }
}
