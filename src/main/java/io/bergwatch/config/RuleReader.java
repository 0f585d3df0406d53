package io.bergwatch.config;

import io.bergwatch.model.table.TablePattern;
import io.bergwatch.signal.RuleSettings;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.drop.DropSettings;
import io.bergwatch.support.text.Spelling;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads one entry under {@code rules}. */
record RuleReader(Set<String> receivers) {

  Rule read(YamlValue entry, int number) {
    SettingValues values = valuesOf(entry, List.of("match", "exclude"));
    YamlSection written = new YamlSection(entry, entry.entries());
    YamlValue match = written.required("match", "\"lake.**\"");
    List<TablePattern> patterns = TablePatterns.read(match);
    if (patterns.isEmpty()) {
      throw match.error("match is empty: give a pattern, as in \"lake.**\"");
    }
    if (values.get(DropSettings.REQUIRED).orElse(false)
        && patterns.stream().anyMatch(pattern -> pattern.literal().isEmpty())) {
      throw match.error(
          "required needs whole names, since a pattern does not say which table is missing: list the tables");
    }
    return new Rule(
        "rule " + number + " (" + entry.place() + ")",
        patterns,
        TablePatterns.read(written, "exclude"),
        values);
  }

  /** An entry under {@code teams}. */
  Rule readTeam(String name, YamlValue entry) {
    var unused = entry.section(List.of("notify", "severity", "runbook", "repeat", "objective"));
    return Rule.forEveryTable(
        "team " + name + " (" + entry.place() + ")", valuesOf(entry, List.of()));
  }

  /**
   * From keys with dots. The message of a {@link ConfigurationException} begins with {@code rule:}.
   */
  Rule readDotted(String origin, Map<String, String> values) {
    return Rule.forEveryTable(origin, valuesOf(YamlValue.ofDottedKeys("rule", values), List.of()));
  }

  private SettingValues valuesOf(YamlValue entry, List<String> otherKeys) {
    entry.entries().forEach(RuleReader::rejectMisplaced);
    Set<String> keys = new HashSet<>(otherKeys);
    GeneralSettings.ALL.forEach(setting -> keys.add(setting.key()));
    Signals.SETTINGS.forEach(settings -> keys.add(settings.key().name()));
    YamlSection written = entry.section(keys);
    SettingValues values = new SettingValues();
    GeneralSettings.ALL.forEach(setting -> read(written, setting, values));
    for (RuleSettings<?> settings : Signals.SETTINGS) {
      YamlValue value = written.optional(settings.key().name()).orElse(null);
      if (value != null) {
        YamlSection section = section(value, settings);
        settings.checkKeys(section);
        settings.all().forEach(setting -> read(section, setting, values));
        settings.complete(values, entry);
      }
    }
    written.optional("notify").ifPresent(names -> names.list(this::knownReceiver));
    return values;
  }

  private static <T> void read(YamlSection section, Setting<T> setting, SettingValues values) {
    section
        .optional(setting.key())
        .map(setting.reader())
        .ifPresent(value -> values.put(setting, value));
  }

  /** {@code drift: off} is short for {@code drift: {enabled: off}}. */
  private static YamlSection section(YamlValue value, RuleSettings<?> settings) {
    List<String> keys = settings.all().stream().map(Setting::key).toList();
    if (value.isMap()) {
      return value.section(keys);
    }
    if (Stream.of("on", "off", "true", "false", "yes", "no").anyMatch(value::is)) {
      return new YamlSection(value, Map.of("enabled", value));
    }
    throw value.error(
        "%s takes off, or keys with values, indented below it: %s"
            .formatted(settings.key().name(), String.join(", ", keys)));
  }

  /** A key that is indented too little ends up outside its section. */
  private static void rejectMisplaced(String key, YamlValue value) {
    List<String> sections =
        GeneralSettings.WITH_SIGNALS.stream()
            .filter(setting -> setting.key().equals(key))
            .map(Setting::section)
            .toList();
    if (!sections.isEmpty() && !sections.contains("")) {
      throw value.error(
          key + " is not a key of the rule itself: put it under " + String.join(" or ", sections));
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
}
