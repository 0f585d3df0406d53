package io.bergwatch.signal.volume;

import io.bergwatch.signal.RuleSettings;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code volume} section of a rule. */
final class VolumeSettings extends RuleSettings<VolumeRule> {
  private static final Setting<Boolean> ENABLED = Setting.flag("volume.enabled");
  private static final Setting<Optional<Percent>> MAX_DROP =
      new Setting<>("volume.max-drop", VolumeSettings::percent).orNone();
  private static final Setting<Optional<Integer>> LOAD_FACTOR =
      new Setting<>("volume.load-factor", value -> value.count(2)).orNone();
  private static final Setting<Duration> PERIOD =
      new Setting<>("volume.period", VolumeSettings::period);
  private static final Setting<Duration> SETTLE = Setting.duration("volume.settle");

  VolumeSettings() {
    super(VolumeRule.KEY, ENABLED, MAX_DROP, LOAD_FACTOR, PERIOD, SETTLE);
  }

  /** Volume is off by default, and setting any of its keys turns it on. */
  @Override
  public void complete(SettingValues values, YamlValue rule) {
    values.put(ENABLED, values.get(ENABLED).orElse(true));
  }

  @Override
  public @Nullable VolumeRule build(SettingValues values) {
    if (!values.get(ENABLED).orElse(false)) {
      return null;
    }
    return new VolumeRule(
        values.get(MAX_DROP).orElse(Optional.of(new Percent(50))).map(Percent::value).orElse(null),
        values.get(LOAD_FACTOR).orElse(Optional.of(3)).orElse(null),
        values.get(PERIOD).orElse(Duration.ofDays(1)),
        values.get(SETTLE).orElse(Duration.ofMinutes(15)));
  }

  @Override
  public SettingValues inForce(SettingValues values) {
    VolumeRule rule = build(values);
    SettingValues shown = new SettingValues().put(ENABLED, rule != null);
    if (rule != null) {
      shown.put(MAX_DROP, Optional.ofNullable(rule.maxDropPercent()).map(Percent::new));
      shown.put(LOAD_FACTOR, Optional.ofNullable(rule.loadFactor()));
      shown.put(PERIOD, rule.period()).put(SETTLE, rule.settle());
    }
    return shown;
  }

  private record Percent(int value) {
    @Override
    public String toString() {
      return value + "%";
    }
  }

  /** The sign is required, because 0.5 could be a half or a half of a percent. */
  private static Percent percent(YamlValue value) {
    String text = value.text();
    if (!text.matches("\\d{1,2} ?%")) {
      throw value.error(
          "max-drop: '" + text + "' is invalid: write a whole percentage from 0% to 99%, or none");
    }
    return new Percent(Integer.parseInt(text.replace("%", "").strip()));
  }

  /** Loads repeat by the day, so other periods would not compare with each other. */
  private static Duration period(YamlValue value) {
    Duration period = value.as(Durations::parsePositive);
    long hours = period.toHours();
    if (!period.equals(Duration.ofHours(hours)) || (24 % hours != 0 && hours % 24 != 0)) {
      throw value.error("period: give whole days, or hours that divide a day, as in 1h, 6h or 1d");
    }
    return period;
  }
}
