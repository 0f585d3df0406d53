package io.bergwatch.signal;

import io.bergwatch.config.AppliedRules;
import io.bergwatch.config.ContractPath;
import io.bergwatch.model.policy.MaintenanceWindow;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.signal.volume.VolumeSettings;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * One thing that a rule can set. To add one, declare it here and use it in {@link AppliedRules}.
 *
 * @param <T> what the file's text is read into
 */
public final class Setting<T> {
  private static final List<Setting<?>> ALL = new ArrayList<>();

  public static final Setting<String> TEAM = of("team", YamlValue::publicText);
  public static final Setting<Severity> SEVERITY =
      of("severity", value -> value.constant(Severity.class));
  public static final Setting<String> RUNBOOK = of("runbook", Setting::link);
  public static final Setting<List<String>> NOTIFY = of("notify", set(YamlValue::publicText));
  public static final Setting<Duration> POLL_INTERVAL =
      of("poll-interval", value -> value.as(Durations::parsePositive));
  public static final Setting<Duration> UNREADABLE_AFTER =
      of("unreadable-after", Setting::duration);
  public static final Setting<Duration> HOLD_DOWN = of("hold-down", Setting::duration);
  public static final Setting<String> BRANCH = of("branch", YamlValue::publicText);
  public static final Setting<List<MaintenanceWindow>> MAINTENANCE =
      of("maintenance", value -> value.list(Calendars::window));

  public static final Setting<Optional<ContractPath>> CONTRACT =
      of("contract", orNone(ContractPath::read));

  public static final Setting<Boolean> FRESHNESS = of("freshness.enabled", YamlValue::flag);
  public static final Setting<AgeLimit> MAX_AGE = of("freshness.max-age", AgeLimit::readOrAuto);
  public static final Setting<Optional<Duration>> FALLBACK =
      of("freshness.fallback", orNone(Setting::duration));
  public static final Setting<String> DUE = of("freshness.due", Calendars::cron);
  public static final Setting<Duration> WITHIN =
      of("freshness.within", value -> value.as(Durations::parsePositive));
  public static final Setting<ZoneId> ZONE = of("freshness.zone", Calendars::zone);
  public static final Setting<List<LocalDate>> SKIP = of("freshness.skip", Calendars::dates);
  public static final Setting<FreshnessClock> CLOCK =
      of("freshness.clock", value -> value.constant(FreshnessClock.class));
  public static final Setting<Optional<Duration>> STALE_CRITICAL_AFTER =
      of("freshness.critical-after", orNone(Setting::duration));

  public static final Setting<Boolean> DRIFT = of("drift.enabled", YamlValue::flag);
  public static final Setting<List<SchemaChange.Kind>> BREAKING =
      of("drift.breaking", Setting::kinds);
  public static final Setting<List<SchemaChange.Kind>> HARMLESS =
      of("drift.harmless", Setting::kinds);
  public static final Setting<List<String>> IGNORE = of("drift.ignore", set(YamlValue::publicText));

  public static final Setting<Boolean> UNIFORM = of("uniform.enabled", YamlValue::flag);
  public static final Setting<AgeLimit> MAX_LAG = of("uniform.max-lag", AgeLimit::read);
  public static final Setting<Optional<Long>> MAX_VERSIONS =
      of("uniform.max-versions", orNone(value -> (long) value.count(0)));
  public static final Setting<Optional<Duration>> LAG_CRITICAL_AFTER =
      of("uniform.critical-after", orNone(Setting::duration));
  public static final Setting<String> DELTA_LOG = of("uniform.delta-log", YamlValue::publicText);

  public static final Setting<Boolean> VOLUME = of("volume.enabled", YamlValue::flag);
  public static final Setting<Optional<Integer>> MAX_DROP =
      of("volume.max-drop", orNone(VolumeSettings::percent));
  public static final Setting<Optional<Integer>> LOAD_FACTOR =
      of("volume.load-factor", orNone(value -> value.count(2)));
  public static final Setting<Duration> PERIOD = of("volume.period", VolumeSettings::period);
  public static final Setting<Duration> SETTLE = of("volume.settle", Setting::duration);

  private final String path;
  private final Function<YamlValue, T> reader;

  private Setting(String path, Function<YamlValue, T> reader) {
    this.path = path;
    this.reader = reader;
  }

  private static <T> Setting<T> of(String path, Function<YamlValue, T> reader) {
    Setting<T> setting = new Setting<>(path, reader);
    ALL.add(setting);
    return setting;
  }

  /** In the order declared. */
  public static List<Setting<?>> all() {
    return Collections.unmodifiableList(ALL);
  }

  /** {@code freshness.max-age}. */
  public String path() {
    return path;
  }

  /** {@code freshness}; empty for a key of the rule itself. */
  public String section() {
    return path.substring(0, Math.max(0, path.indexOf('.')));
  }

  /** {@code max-age}. */
  public String key() {
    return path.substring(path.indexOf('.') + 1);
  }

  public T read(YamlValue value) {
    return reader.apply(value);
  }

  private static Duration duration(YamlValue value) {
    return value.as(Durations::parse);
  }

  private static List<SchemaChange.Kind> kinds(YamlValue value) {
    return List.copyOf(new TreeSet<>(value.list(item -> item.constant(SchemaChange.Kind.class))));
  }

  /** Pages and messages link to it, so it must not be able to run a script. */
  private static String link(YamlValue value) {
    String link = value.publicText().replace(" ", "%20");
    if (!link.matches("(?i)https?://[^\\s<>|\"]+")) {
      throw value.error("runbook is not a link: give an address that begins with https://");
    }
    return link;
  }

  private static Function<YamlValue, List<String>> set(Function<YamlValue, String> item) {
    return value -> List.copyOf(new TreeSet<>(value.list(item)));
  }

  /** Lets a later rule take back what an earlier one set. */
  private static <T> Function<YamlValue, Optional<T>> orNone(Function<YamlValue, T> reader) {
    return value -> value.is("none") ? Optional.empty() : Optional.of(reader.apply(value));
  }
}
