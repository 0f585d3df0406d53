package io.bergwatch.signal.drop;

import io.bergwatch.signal.RuleSettings;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@code dropped} section of a rule. The engine applies it, as there is no table to read. */
public final class DropSettings extends RuleSettings<DropRule> {
  private static final Setting<Boolean> ENABLED = Setting.enabled("dropped", true);
  private static final Setting<Duration> AFTER =
      Setting.duration("dropped.after").withDefault(DropRule.DEFAULT.after());
  private static final Setting<Duration> MIN_LIFETIME =
      Setting.duration("dropped.min-lifetime").withDefault(DropRule.DEFAULT.minLifetime());
  private static final Setting<Duration> FORGET_AFTER =
      new Setting<>(
          "dropped.forget-after",
          value -> value.as(Durations::parsePositive),
          DropRule.DEFAULT.forgetAfter());

  /** A key of the rule itself. */
  public static final Setting<Boolean> REQUIRED = new Setting<>("required", YamlValue::flag);

  public DropSettings() {
    super(DropRule.KEY, ENABLED, AFTER, MIN_LIFETIME, FORGET_AFTER);
  }

  @Override
  public void override(SettingValues earlier, SettingValues later) {
    if (later.has(AFTER)) {
      earlier.remove(ENABLED);
    }
  }

  /** The default is left out of the policy, whose digest then stays as in the first release. */
  @Override
  public @Nullable DropRule build(SettingValues values) {
    DropRule rule =
        new DropRule(
            values.getOrDefault(ENABLED),
            values.getOrDefault(AFTER),
            values.getOrDefault(MIN_LIFETIME),
            values.getOrDefault(FORGET_AFTER),
            values.get(REQUIRED).orElse(false));
    return rule.equals(DropRule.DEFAULT) ? null : rule;
  }
}
