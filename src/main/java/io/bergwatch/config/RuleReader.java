package io.bergwatch.config;

import io.bergwatch.model.table.TablePattern;
import io.bergwatch.signal.RuleSettings;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.signal.Signals;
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
    entry.entries().forEach(RuleReader::rejectMisplaced);
    Set<String> keys = new HashSet<>(List.of("match", "exclude"));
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
    YamlValue match = written.required("match", "\"lake.**\"");
    List<TablePattern> patterns = TablePatterns.read(match);
    if (patterns.isEmpty()) {
      throw match.error("match is empty: give a pattern, as in \"lake.**\"");
    }
    String origin = "rule " + number + " (" + entry.place() + ")";
    return new Rule(origin, patterns, TablePatterns.read(written, "exclude"), values);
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
