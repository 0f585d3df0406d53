package io.bergwatch.signal.nulls;

import io.bergwatch.signal.Percentage;
import io.bergwatch.signal.RuleSettings;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.support.yaml.YamlValue;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code nulls} section of a rule. */
final class NullsSettings extends RuleSettings<NullsRule> {
  private static final int ROWS_TO_TELL = 100;

  private static final Setting<Boolean> ENABLED = Setting.enabled("nulls", false);
  private static final Setting<List<String>> COLUMNS = Setting.names("nulls.columns");
  private static final Setting<Optional<Percentage>> MAX_SHARE =
      new Setting<>("nulls.max-share", value -> Percentage.read(value, "max-share", "5% or 0.1%"))
          .orNone()
          .withDefault(Optional.empty());
  private static final Setting<Integer> MIN_ROWS =
      new Setting<>("nulls.min-rows", value -> value.count(1));

  NullsSettings() {
    super(NullsRule.KEY, ENABLED, COLUMNS, MAX_SHARE, MIN_ROWS);
  }

  /** It is off by default, and setting any of its keys turns it on. */
  @Override
  public void complete(SettingValues values, YamlValue rule) {
    values.put(ENABLED, values.get(ENABLED).orElse(true));
  }

  @Override
  public @Nullable NullsRule build(SettingValues values) {
    if (!values.getOrDefault(ENABLED)) {
      return null;
    }
    BigDecimal maxShare = values.getOrDefault(MAX_SHARE).map(Percentage::value).orElse(null);
    return new NullsRule(
        values.getOrDefault(COLUMNS),
        maxShare,
        values.get(MIN_ROWS).orElse(maxShare == null ? ROWS_TO_TELL : 1));
  }

  @Override
  public SettingValues inForce(SettingValues values) {
    NullsRule rule = build(values);
    SettingValues shown = super.inForce(values);
    if (rule != null) {
      shown
          .put(MIN_ROWS, rule.minRows())
          .put(COLUMNS, rule.columns().isEmpty() ? List.of("all") : rule.columns());
    }
    return shown;
  }
}
