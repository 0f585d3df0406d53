package io.bergwatch.config;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.MaintenanceWindow;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Schedule;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.signal.RuleSettings;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.drop.DropSettings;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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

  /** Takes the values from the policy, so that what is shown is what is used. */
  static Explanation of(List<Rule> rules, AppliedRules applied) {
    Policy policy = applied.policy(null);
    Alerting alerting = policy.alerting();
    SettingValues inForce =
        new SettingValues()
            .put(GeneralSettings.TEAM, requireNonNullElse(alerting.team(), "none"))
            .put(GeneralSettings.SEVERITY, alerting.severity())
            .put(GeneralSettings.RUNBOOK, requireNonNullElse(alerting.runbook(), "none"))
            .put(GeneralSettings.NOTIFY, alerting.receivers())
            .put(GeneralSettings.HOLD_DOWN, alerting.holdDown())
            .put(GeneralSettings.REPEAT, Optional.ofNullable(alerting.repeat()))
            .put(GeneralSettings.MAINTENANCE, alerting.maintenance())
            .put(GeneralSettings.POLL_INTERVAL, policy.pollInterval())
            .put(GeneralSettings.UNREADABLE_AFTER, policy.unreadableAfter())
            .put(GeneralSettings.BRANCH, policy.branch())
            .copy(
                applied.values(),
                GeneralSettings.CONTRACT,
                GeneralSettings.DEPENDS_ON,
                GeneralSettings.OBJECTIVE,
                DropSettings.REQUIRED);
    for (RuleSettings<?> settings : Signals.SETTINGS) {
      SettingValues own = settings.inForce(applied.values());
      settings.all().forEach(setting -> inForce.copy(own, setting));
    }
    List<Entry> entries = new ArrayList<>();
    for (Setting<?> setting : GeneralSettings.WITH_SIGNALS) {
      String setBy = applied.originOf(setting).orElse("default");
      inForce
          .get(setting)
          .ifPresent(value -> entries.add(new Entry(setting.path(), print(value), setBy)));
    }
    return new Explanation(
        rules.stream().map(rule -> new Match(rule.origin(), rule.match())).toList(), entries);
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
