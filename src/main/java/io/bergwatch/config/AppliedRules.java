package io.bergwatch.config;

import static java.util.stream.Collectors.joining;

import io.bergwatch.model.Key;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.schema.Contract;
import io.bergwatch.signal.schema.DriftRule;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that match one table, applied in order: each setting has the last value given. */
final class AppliedRules {
  private final SettingValues values = new SettingValues();
  private final Map<Setting<?>, String> origins = new HashMap<>();

  /** The receivers that hear whichever others a rule names, by where they come from. */
  private final Map<String, List<String>> alsoNotified = new LinkedHashMap<>();

  /** The team's values are defaults, except that its receivers are added to those of the rules. */
  AppliedRules(List<Rule> rules, @Nullable Rule team, List<String> ofCommandLine) {
    for (Rule rule : Stream.concat(Stream.ofNullable(team), rules.stream()).toList()) {
      Signals.SETTINGS.forEach(settings -> settings.override(values, rule.values()));
      for (Setting<?> setting : GeneralSettings.WITH_SIGNALS) {
        if (rule.values().has(setting)) {
          values.copy(rule.values(), setting);
          origins.put(setting, rule.origin());
        }
      }
    }
    List<String> ofTeam =
        team == null ? List.of() : team.values().get(GeneralSettings.NOTIFY).orElse(List.of());
    if (team != null
        && values
            .get(GeneralSettings.NOTIFY)
            .filter(named -> !named.isEmpty() && !named.containsAll(ofTeam))
            .isPresent()) {
      alsoNotified.put(team.origin(), ofTeam);
    }
    if (!ofCommandLine.isEmpty()) {
      alsoNotified.put("--webhook", ofCommandLine);
    }
  }

  SettingValues values() {
    return values;
  }

  /** Where a setting got its value; empty when it has its default. */
  Optional<String> originOf(Setting<?> setting) {
    String all =
        Stream.concat(
                values.get(setting).map(value -> origins.get(setting)).stream(),
                setting.equals(GeneralSettings.NOTIFY)
                    ? alsoNotified.keySet().stream()
                    : Stream.empty())
            .collect(joining(" and "));
    return Optional.of(all).filter(text -> !text.isEmpty());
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
        : Optional.of(policy(null).alerting().severity());
  }

  Policy policy(@Nullable Contract contract) {
    Set<String> receivers = new TreeSet<>();
    alsoNotified.values().forEach(receivers::addAll);
    values.get(GeneralSettings.NOTIFY).ifPresent(receivers::addAll);
    Map<String, @Nullable Object> rules = new HashMap<>();
    Signals.SETTINGS.forEach(settings -> rules.put(settings.key().name(), settings.build(values)));
    if (contract != null && rules.get(DriftRule.KEY.name()) instanceof DriftRule drift) {
      rules.put(DriftRule.KEY.name(), drift.withContract(contract));
    }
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
