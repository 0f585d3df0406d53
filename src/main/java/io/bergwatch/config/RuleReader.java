package io.bergwatch.config;

import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.signal.AgeLimit;
import io.bergwatch.signal.Setting;
import io.bergwatch.support.text.Spelling;
import io.bergwatch.support.text.Text;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one entry under {@code rules}. */
final class RuleReader {
  private static final Map<String, List<Setting<?>>> SECTIONS =
      Setting.all().stream()
          .collect(
              Collectors.groupingBy(Setting::section, LinkedHashMap::new, Collectors.toList()));

  private final Set<String> receivers;

  RuleReader(Set<String> receivers) {
    this.receivers = receivers;
  }

  Rule read(YamlValue entry, int number) {
    entry.entries().forEach(RuleReader::refuseMisplaced);
    YamlSection written = entry.section(ruleKeys());
    Map<Setting<?>, Object> values = new HashMap<>();
    SECTIONS.forEach(
        (name, settings) -> {
          if (name.isEmpty()) {
            readKeys(written, settings, values);
          } else {
            written.optional(name).ifPresent(part -> readSection(part, settings, values));
          }
        });
    // Volume is off by default, and whoever tunes it means to have it.
    written.optional("volume").ifPresent(section -> values.putIfAbsent(Setting.VOLUME, true));
    written.optional("notify").ifPresent(names -> names.list(this::knownReceiver));
    YamlValue match = written.required("match", "\"lake.**\"");
    if (match.patterns().isEmpty()) {
      throw match.error("match is empty: give a pattern, as in \"lake.**\"");
    }
    String origin = "rule " + number + " (" + entry.place() + ")";
    Rule rule = new Rule(origin, match.patterns(), written.patterns("exclude"), values);
    refuseContradictions(rule, entry);
    return rule;
  }

  /** A line that is indented too little leaves its section. */
  private static void refuseMisplaced(String key, YamlValue value) {
    List<String> homes =
        Setting.all().stream()
            .filter(setting -> setting.key().equals(key))
            .map(Setting::section)
            .toList();
    if (!homes.isEmpty() && !homes.contains("")) {
      throw value.error(
          key + " is not a key of the rule itself: put it under " + String.join(" or ", homes));
    }
  }

  private static Set<String> ruleKeys() {
    Set<String> keys = new HashSet<>(List.of("match", "exclude"));
    for (Setting<?> setting : Setting.all()) {
      keys.add(setting.section().isEmpty() ? setting.key() : setting.section());
    }
    return keys;
  }

  /** {@code drift: off} is short for {@code drift: {enabled: off}}. */
  private static void readSection(
      YamlValue value, List<Setting<?>> settings, Map<Setting<?>, Object> values) {
    List<String> keys = settings.stream().map(Setting::key).toList();
    if (value.isMap()) {
      YamlSection section = value.section(keys);
      section.atMostOneOf("max-age", "due");
      section.atMostOneOf("max-age", "within");
      section.atMostOneOf("due", "fallback");
      if (section.optional("max-age").filter(limit -> limit.is("auto")).isEmpty()) {
        Stream.of("zone", "skip", "fallback").forEach(key -> section.atMostOneOf("max-age", key));
      }
      readKeys(section, settings, values);
    } else if (Stream.of("on", "off", "true", "false", "yes", "no").anyMatch(value::is)) {
      readKeys(new YamlSection(value, Map.of("enabled", value)), settings, values);
    } else {
      throw value.error(
          "%s takes off, or keys with values, indented below it: %s"
              .formatted(settings.get(0).section(), String.join(", ", keys)));
    }
  }

  private static void readKeys(
      YamlSection section, List<Setting<?>> settings, Map<Setting<?>, Object> values) {
    for (Setting<?> setting : settings) {
      section.optional(setting.key()).ifPresent(value -> values.put(setting, setting.read(value)));
    }
  }

  private String knownReceiver(YamlValue value) {
    String name = value.publicText();
    if (!receivers.contains(name)) {
      String advice =
          receivers.isEmpty() ? "add it under receivers" : Spelling.advice(name, receivers);
      throw value.error("notify: no receiver is named " + Spelling.key(name) + ": " + advice);
    }
    return name;
  }

  private static void refuseContradictions(Rule rule, YamlValue entry) {
    for (SchemaChange.Kind kind : rule.get(Setting.BREAKING).orElse(List.of())) {
      if (rule.get(Setting.HARMLESS).orElse(List.of()).contains(kind)) {
        throw entry.error(Text.code(kind) + " is both breaking and harmless: keep one of them");
      }
    }
    if (saysCriticalTwice(rule, Setting.MAX_AGE, Setting.STALE_CRITICAL_AFTER)
        || saysCriticalTwice(rule, Setting.MAX_LAG, Setting.LAG_CRITICAL_AFTER)) {
      throw entry.error("critical and critical-after exclude each other: keep one of them");
    }
  }

  private static boolean saysCriticalTwice(Rule rule, Setting<AgeLimit> limit, Setting<?> after) {
    return rule.get(limit).map(AgeLimit::criticalAfter).isPresent() && rule.get(after).isPresent();
  }
}
