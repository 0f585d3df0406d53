package io.bergwatch.config;

import io.bergwatch.model.Key;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.signal.Signals;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The rules that match one table, applied in order: each setting has the last value given. */
final class AppliedRules {
  private final SettingValues values = new SettingValues();
  private final Map<Setting<?>, String> origins = new HashMap<>();
  private final List<String> alwaysNotified;

  AppliedRules(List<Rule> rules, List<String> alwaysNotified) {
    this.alwaysNotified = alwaysNotified;
    for (Rule rule : rules) {
      Signals.SETTINGS.forEach(settings -> settings.override(values, rule.values()));
      for (Setting<?> setting : GeneralSettings.WITH_SIGNALS) {
        if (rule.values().has(setting)) {
          values.copy(rule.values(), setting);
          origins.put(setting, rule.origin());
        }
      }
    }
  }

  SettingValues values() {
    return values;
  }

  /** Where a setting got its value; empty when it has its default. */
  Optional<String> originOf(Setting<?> setting) {
    return values.get(setting).map(value -> origins.get(setting));
  }

  /**
   * The highest severity that an incident can reach; empty if {@code notify: []} asks for silence.
   */
  Optional<Severity> highestSeverityToNotify() {
    if (values.get(GeneralSettings.NOTIFY).filter(List::isEmpty).isPresent()) {
      return Optional.empty();
    }
    return Signals.SETTINGS.stream().anyMatch(settings -> settings.escalates(values))
        ? Optional.of(Severity.CRITICAL)
        : Optional.of(policy().alerting().severity());
  }

  Policy policy() {
    Set<String> receivers = new TreeSet<>(alwaysNotified);
    values.get(GeneralSettings.NOTIFY).ifPresent(receivers::addAll);
    Map<String, @Nullable Object> rules = new HashMap<>();
    Signals.SETTINGS.forEach(settings -> rules.put(settings.key().name(), settings.build(values)));
    return new Policy(
        values.get(GeneralSettings.POLL_INTERVAL).orElse(Policy.DEFAULT_POLL_INTERVAL),
        values.get(GeneralSettings.UNREADABLE_AFTER).orElse(Duration.ofMinutes(5)),
        values.get(GeneralSettings.BRANCH).orElse("main"),
        new Alerting(
            values.get(GeneralSettings.TEAM).orElse(null),
            values.get(GeneralSettings.SEVERITY).orElse(Alerting.DEFAULT.severity()),
            values.get(GeneralSettings.RUNBOOK).orElse(null),
            List.copyOf(receivers),
            values.get(GeneralSettings.HOLD_DOWN).orElse(Alerting.DEFAULT.holdDown()),
            values.get(GeneralSettings.MAINTENANCE).orElse(List.of()),
            values.getOrDefault(GeneralSettings.REPEAT).orElse(null)),
        Key.copyOf(rules));
  }
}
