package io.bergwatch.signal.schema;

import io.bergwatch.model.table.SchemaChange.Kind;
import io.bergwatch.signal.RuleSettings;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.support.text.Text;
import io.bergwatch.support.yaml.YamlValue;
import java.util.List;
import java.util.TreeSet;

/** The {@code drift} section of a rule. */
final class DriftSettings extends RuleSettings<DriftRule> {
  private static final Setting<Boolean> ENABLED = Setting.enabled("drift", true);
  private static final Setting<List<Kind>> BREAKING = kinds("drift.breaking");
  private static final Setting<List<Kind>> HARMLESS = kinds("drift.harmless");
  private static final Setting<List<String>> IGNORE = Setting.names("drift.ignore");

  private static Setting<List<Kind>> kinds(String path) {
    return new Setting<>(
        path,
        value -> List.copyOf(new TreeSet<>(value.list(item -> item.constant(Kind.class)))),
        List.of());
  }

  DriftSettings() {
    super(DriftRule.KEY, ENABLED, BREAKING, HARMLESS, IGNORE);
  }

  @Override
  public void complete(SettingValues values, YamlValue rule) {
    for (Kind kind : values.getOrDefault(BREAKING)) {
      if (values.getOrDefault(HARMLESS).contains(kind)) {
        throw rule.error(Text.code(kind) + " is both breaking and harmless: keep one of them");
      }
    }
  }

  /** A kind that a later rule puts in one list leaves the other. */
  @Override
  public void override(SettingValues earlier, SettingValues later) {
    later.get(BREAKING).ifPresent(kinds -> remove(kinds, HARMLESS, earlier));
    later.get(HARMLESS).ifPresent(kinds -> remove(kinds, BREAKING, earlier));
  }

  private static void remove(List<Kind> kinds, Setting<List<Kind>> list, SettingValues values) {
    values
        .get(list)
        .ifPresent(
            all -> values.put(list, all.stream().filter(kind -> !kinds.contains(kind)).toList()));
  }

  @Override
  public DriftRule build(SettingValues values) {
    return new DriftRule(
        values.getOrDefault(ENABLED),
        values.getOrDefault(BREAKING),
        values.getOrDefault(HARMLESS),
        values.getOrDefault(IGNORE));
  }
}
