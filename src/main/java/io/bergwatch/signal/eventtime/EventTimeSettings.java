package io.bergwatch.signal.eventtime;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.manifest.CalendarPeriod;
import io.bergwatch.model.manifest.EpochUnit;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.policy.Schedule;
import io.bergwatch.signal.AgeLimit;
import io.bergwatch.signal.Calendars;
import io.bergwatch.signal.RuleSettings;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code event-time} section of a rule. */
final class EventTimeSettings extends RuleSettings<EventTimeRule> {
  private static final int MAX_LOOKBACK = 1_000;

  private static final Setting<Boolean> ENABLED = Setting.enabled("event-time", false);
  private static final Setting<Optional<String>> COLUMN =
      new Setting<>("event-time.column", YamlValue::publicText).orNone();
  private static final Setting<EpochUnit> UNIT =
      new Setting<>("event-time.unit", value -> value.constant(EpochUnit.class));
  private static final Setting<Optional<AgeLimit>> MAX_AGE =
      new Setting<>("event-time.max-age", AgeLimit::readOrAuto).orNone();
  private static final Setting<Optional<String>> PER =
      new Setting<>("event-time.per", YamlValue::publicText).orNone();
  private static final Setting<Optional<CalendarPeriod>> COMPLETE =
      new Setting<>("event-time.complete", value -> value.constant(CalendarPeriod.class)).orNone();
  private static final Setting<Integer> LOOKBACK =
      new Setting<>("event-time.lookback", EventTimeSettings::lookback, 35);
  private static final Setting<String> DAYS =
      new Setting<>("event-time.days", EventTimeSettings::days, "*");
  private static final Setting<List<LocalDate>> SKIP =
      new Setting<>("event-time.skip", Calendars::dates, List.of());
  private static final Setting<ZoneId> ZONE =
      new Setting<>("event-time.zone", Calendars::zone, Calendars.UTC);
  private static final Setting<Duration> SETTLE =
      Setting.duration("event-time.settle").withDefault(Duration.ZERO);

  /** Two signals share the section. */
  static final EventTimeSettings INSTANCE = new EventTimeSettings();

  private EventTimeSettings() {
    super(
        EventTimeRule.KEY,
        ENABLED,
        COLUMN,
        UNIT,
        MAX_AGE,
        PER,
        COMPLETE,
        LOOKBACK,
        DAYS,
        SKIP,
        ZONE,
        SETTLE);
  }

  /** It is off by default, and setting any of its keys turns it on. */
  @Override
  public void complete(SettingValues values, YamlValue rule) {
    values.put(ENABLED, values.get(ENABLED).orElse(true));
  }

  @Override
  public boolean escalates(SettingValues values) {
    EventTimeRule rule = build(values);
    return rule != null && rule.criticalAfter() != null;
  }

  @Override
  public @Nullable EventTimeRule build(SettingValues values) {
    if (!values.getOrDefault(ENABLED)) {
      return null;
    }
    ZoneId zone = values.getOrDefault(ZONE);
    String per = optional(values, PER);
    CalendarPeriod period = optional(values, COMPLETE);
    String name = optional(values, COLUMN);
    AgeLimit limit = optional(values, MAX_AGE);
    // The reader reports a missing column, since another rule may set it for most of the tables.
    boolean needsColumn = name != null || per != null || period != null;
    return new EventTimeRule(
        needsColumn
            ? new ManifestQuery.TimeColumn(
                requireNonNullElse(name, ""),
                values.get(UNIT).orElse(null),
                zone,
                per,
                period,
                period == null ? 0 : values.getOrDefault(LOOKBACK))
            : null,
        limit == null ? null : limit.span(),
        limit != null && limit.span() == null,
        limit == null ? null : limit.criticalAfter(),
        new Schedule(daily(values.getOrDefault(DAYS)), zone, values.getOrDefault(SKIP)),
        values.getOrDefault(SETTLE));
  }

  private static <T> @Nullable T optional(SettingValues values, Setting<Optional<T>> setting) {
    return values.get(setting).flatMap(value -> value).orElse(null);
  }

  private static int lookback(YamlValue value) {
    int periods = value.count(1);
    if (periods > MAX_LOOKBACK) {
      throw value.error("lookback is too long: give at most " + MAX_LOOKBACK + " periods");
    }
    return periods;
  }

  private static String days(YamlValue value) {
    String days =
        String.join(",", value.list(YamlValue::text)).replace(" ", "").toUpperCase(Locale.ROOT);
    try {
      daily(days);
      return days;
    } catch (IllegalArgumentException e) {
      throw value.error(
          "days: '" + days + "' is invalid: write days of the week as cron does, as in MON-FRI");
    }
  }

  private static String daily(String days) {
    return Schedule.normalize("0 0 * * " + days);
  }
}
