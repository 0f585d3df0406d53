package io.bergwatch.config;

import io.bergwatch.model.policy.MaintenanceWindow;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.signal.Calendars;
import io.bergwatch.signal.Percentage;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.drop.DropSettings;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings of a rule that belong to no signal. */
final class GeneralSettings {
  static final Setting<String> TEAM = new Setting<>("team", YamlValue::publicText);
  static final Setting<Severity> SEVERITY =
      new Setting<>("severity", value -> value.constant(Severity.class));
  static final Setting<String> RUNBOOK = new Setting<>("runbook", GeneralSettings::link);
  static final Setting<List<String>> NOTIFY = Setting.names("notify");
  static final Setting<Duration> POLL_INTERVAL =
      new Setting<>("poll-interval", value -> value.as(Durations::parsePositive));
  static final Setting<Duration> UNREADABLE_AFTER = Setting.duration("unreadable-after");
  static final Setting<Duration> HOLD_DOWN = Setting.duration("hold-down");
  static final Setting<Optional<Duration>> REPEAT =
      new Setting<>("repeat", value -> value.as(Durations::parsePositive))
          .orNone()
          .withDefault(Optional.empty());
  static final Setting<String> BRANCH = new Setting<>("branch", YamlValue::publicText);
  static final Setting<List<MaintenanceWindow>> MAINTENANCE =
      new Setting<>("maintenance", value -> value.list(Calendars::window));
  static final Setting<Optional<ContractPath>> CONTRACT =
      new Setting<>("contract", ContractPath::read).orNone();

  static final Setting<List<TablePattern>> DEPENDS_ON =
      new Setting<>("depends-on", TablePatterns::read);

  static final Setting<Optional<Percentage>> OBJECTIVE =
      new Setting<>("objective", value -> Percentage.read(value, "objective", "99.5%")).orNone();

  static final List<Setting<?>> ALL =
      List.of(
          TEAM,
          SEVERITY,
          RUNBOOK,
          NOTIFY,
          POLL_INTERVAL,
          UNREADABLE_AFTER,
          HOLD_DOWN,
          REPEAT,
          BRANCH,
          MAINTENANCE,
          CONTRACT,
          DEPENDS_ON,
          OBJECTIVE,
          DropSettings.REQUIRED);

  /** These, and then the settings of every signal. */
  static final List<Setting<?>> WITH_SIGNALS =
      Stream.concat(
              ALL.stream(), Signals.SETTINGS.stream().flatMap(settings -> settings.all().stream()))
          .toList();

  /** Pages and messages link to it, so it must not be able to run a script. */
  private static String link(YamlValue value) {
    String link = value.publicText().replace(" ", "%20");
    if (!link.matches("(?i)https?://[^\\s<>|\"]+")) {
      throw value.error("runbook is not a link: give an address that begins with https://");
    }
    return link;
  }
}
