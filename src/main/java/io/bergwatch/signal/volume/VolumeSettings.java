package io.bergwatch.signal.volume;

import io.bergwatch.signal.RuleSettings;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.YamlValue;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code volume} section of a rule. */
final class VolumeSettings extends RuleSettings<VolumeRule> {
  private static final Setting<Boolean> ENABLED = Setting.enabled("volume", false);
  private static final Setting<Optional<Percent>> MAX_DROP =
      new Setting<>("volume.max-drop", VolumeSettings::percent, new Percent(50)).orNone();
  private static final Setting<Optional<BigDecimal>> LOAD_FACTOR =
      new Setting<>("volume.load-factor", VolumeSettings::factor, BigDecimal.valueOf(3)).orNone();
  private static final Setting<Duration> PERIOD =
      new Setting<>("volume.period", VolumeSettings::period, Duration.ofDays(1));
  private static final Setting<Duration> SETTLE =
      Setting.duration("volume.settle").withDefault(Duration.ofMinutes(15));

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
    if (!values.getOrDefault(ENABLED)) {
      return null;
    }
    return new VolumeRule(
        values.getOrDefault(MAX_DROP).map(Percent::value).orElse(null),
        values.getOrDefault(LOAD_FACTOR).orElse(null),
        values.getOrDefault(PERIOD),
        values.getOrDefault(SETTLE));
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

  private static BigDecimal factor(YamlValue value) {
    String text = value.text();
    if (!text.matches("\\d{1,9}(\\.\\d{1,3})?") || Double.parseDouble(text) <= 1) {
      throw value.error(
          "load-factor: '"
              + text
              + "' is invalid: write a number above 1, such as 3 or 2.5, or none");
    }
    return new BigDecimal(new BigDecimal(text).stripTrailingZeros().toPlainString());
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
