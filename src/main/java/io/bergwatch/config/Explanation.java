package io.bergwatch.config;

import io.bergwatch.model.policy.MaintenanceWindow;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Schedule;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.freshness.Expectation;
import io.bergwatch.signal.freshness.FreshnessRule;
import io.bergwatch.signal.volume.VolumeRule;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Why a table has the policy that it has.
 *
 * @param rules those that match, in the order in which they apply
 * @param settings every value in force
 */
public record Explanation(List<Match> rules, List<Entry> settings) {

  /** A rule that applies. */
  public record Match(String origin, List<TablePattern> match) {}

  /** A value, and the rule, flag or default that it came from. */
  @SchemaName("Explanation.Entry")
  public record Entry(String key, String value, String origin) {}

  static Explanation of(List<Rule> rules, AppliedRules applied, List<String> alwaysNotified) {
    Map<Setting<?>, @Nullable Object> inForce = inForce(applied);
    List<Entry> entries = new ArrayList<>();
    for (Setting<?> setting : Setting.all()) {
      if (inForce.containsKey(setting)) {
        String origin = applied.originOf(setting).orElse("default");
        if (setting == Setting.NOTIFY && !alwaysNotified.isEmpty()) {
          origin = applied.originOf(setting).map(rule -> rule + " and ").orElse("") + "--webhook";
        }
        entries.add(new Entry(setting.path(), print(inForce.get(setting)), origin));
      }
    }
    return new Explanation(
        rules.stream().map(rule -> new Match(rule.origin(), rule.match())).toList(), entries);
  }

  /** Takes the values from the policy, so that what is shown is what is used. */
  private static Map<Setting<?>, @Nullable Object> inForce(AppliedRules applied) {
    Policy policy = applied.policy();
    Map<Setting<?>, @Nullable Object> values = new HashMap<>();
    values.put(Setting.TEAM, policy.alerting().team());
    values.put(Setting.SEVERITY, policy.alerting().severity());
    values.put(Setting.RUNBOOK, policy.alerting().runbook());
    values.put(Setting.NOTIFY, policy.alerting().receivers());
    values.put(Setting.HOLD_DOWN, policy.alerting().holdDown());
    values.put(Setting.MAINTENANCE, policy.alerting().maintenance());
    values.put(Setting.POLL_INTERVAL, policy.pollInterval());
    values.put(Setting.UNREADABLE_AFTER, policy.unreadableAfter());
    values.put(Setting.BRANCH, policy.branch());

    putIfSet(values, applied, Setting.CONTRACT);
    FreshnessRule freshness = policy.freshness();
    if (freshness == null) {
      values.put(Setting.FRESHNESS, false);
    } else {
      if (freshness.expectation() instanceof Expectation.Due due) {
        values.put(Setting.DUE, due.schedule().cron());
        values.put(Setting.WITHIN, due.within());
        values.put(Setting.ZONE, due.schedule().zone());
        values.put(Setting.SKIP, due.schedule().skip());
      }
      if (freshness.expectation() instanceof Expectation.Auto auto) {
        values.put(Setting.FALLBACK, auto.fallback());
        putIfSet(values, applied, Setting.ZONE, Setting.SKIP);
      }
      values.put(Setting.CLOCK, freshness.clock());
      putIfSet(values, applied, Setting.MAX_AGE, Setting.STALE_CRITICAL_AFTER);
    }

    values.put(Setting.DRIFT, policy.drift().enabled());
    if (policy.drift().enabled()) {
      values.put(Setting.BREAKING, policy.drift().breaking());
      values.put(Setting.HARMLESS, policy.drift().harmless());
      values.put(Setting.IGNORE, policy.drift().ignore());
    }

    values.put(Setting.UNIFORM, policy.uniform().enabled());
    if (policy.uniform().enabled()) {
      values.put(Setting.MAX_LAG, policy.uniform().maxLag());
      values.put(Setting.MAX_VERSIONS, policy.uniform().maxVersions());
      putIfSet(values, applied, Setting.MAX_LAG, Setting.LAG_CRITICAL_AFTER, Setting.DELTA_LOG);
    }
    VolumeRule volume = policy.volume();
    values.put(Setting.VOLUME, volume != null);
    if (volume != null) {
      values.put(
          Setting.MAX_DROP, volume.maxDropPercent() == null ? null : volume.maxDropPercent() + "%");
      values.put(Setting.LOAD_FACTOR, volume.loadFactor());
      values.put(Setting.PERIOD, volume.period());
      values.put(Setting.SETTLE, volume.settle());
    }
    return values;
  }

  private static void putIfSet(
      Map<Setting<?>, @Nullable Object> values, AppliedRules applied, Setting<?>... settings) {
    for (Setting<?> setting : settings) {
      applied.get(setting).ifPresent(value -> values.put(setting, value));
    }
  }

  private static String print(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return print(optional.orElse(null));
    }
    if (value instanceof List<?> items) {
      return items.isEmpty()
          ? "none"
          : items.stream().map(Explanation::print).collect(Collectors.joining(", "));
    }
    if (value instanceof Duration span) {
      return Durations.print(span);
    }
    if (value instanceof Enum<?> constant) {
      return Text.code(constant);
    }
    if (value instanceof Boolean enabled) {
      return enabled ? "on" : "off";
    }
    if (value instanceof MaintenanceWindow.Once once) {
      return Text.time(once.from()) + " until " + Text.time(once.until());
    }
    if (value instanceof MaintenanceWindow.Recurring recurring) {
      Schedule start = recurring.start();
      return "%s from \"%s\" in %s".formatted(print(recurring.length()), start.cron(), start.zone())
          + (start.skip().isEmpty() ? "" : " except " + print(start.skip()));
    }
    return Objects.toString(value, "none");
  }
}
