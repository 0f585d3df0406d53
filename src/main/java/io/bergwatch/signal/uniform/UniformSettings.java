package io.bergwatch.signal.uniform;

import static java.util.Objects.requireNonNull;

import io.bergwatch.signal.AgeLimit;
import io.bergwatch.signal.RuleSettings;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.util.Optional;

/** The {@code uniform} section of a rule. */
public final class UniformSettings extends RuleSettings<UniformRule> {
  public static final Setting<AgeLimit> MAX_LAG =
      new Setting<>(
          "uniform.max-lag", AgeLimit::read, new AgeLimit(UniformRule.DEFAULT.maxLag(), null));

  private static final Setting<Boolean> ENABLED = Setting.enabled("uniform", true);
  private static final Setting<Optional<Long>> MAX_VERSIONS =
      new Setting<>("uniform.max-versions", value -> (long) value.count(0))
          .orNone()
          .withDefault(Optional.empty());
  private static final Setting<Optional<Duration>> CRITICAL_AFTER =
      Setting.duration("uniform.critical-after").orNone();
  private static final Setting<String> DELTA_LOG =
      new Setting<>("uniform.delta-log", YamlValue::publicText);

  UniformSettings() {
    super(UniformRule.KEY, ENABLED, MAX_LAG, MAX_VERSIONS, CRITICAL_AFTER, DELTA_LOG);
  }

  @Override
  public void complete(SettingValues values, YamlValue rule) {
    AgeLimit.checkCritical(values, MAX_LAG, CRITICAL_AFTER, rule);
  }

  @Override
  public void override(SettingValues earlier, SettingValues later) {
    if (later.has(MAX_LAG) || later.has(MAX_VERSIONS)) {
      earlier.remove(ENABLED);
    }
    if (later.get(MAX_LAG).map(AgeLimit::criticalAfter).isPresent()) {
      earlier.remove(CRITICAL_AFTER);
    }
  }

  @Override
  public UniformRule build(SettingValues values) {
    return new UniformRule(
        values.getOrDefault(ENABLED),
        requireNonNull(values.getOrDefault(MAX_LAG).span()),
        values.getOrDefault(MAX_VERSIONS).orElse(null),
        AgeLimit.criticalAfter(values, MAX_LAG, CRITICAL_AFTER),
        values.get(DELTA_LOG).orElse(null));
  }

  @Override
  public boolean escalates(SettingValues values) {
    UniformRule rule = build(values);
    return rule.enabled() && rule.criticalAfter() != null;
  }
}
