package io.bergwatch.signal.freshness;

import io.bergwatch.model.policy.Schedule;
import io.bergwatch.signal.AgeLimit;
import io.bergwatch.signal.Calendars;
import io.bergwatch.signal.RuleSettings;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code freshness} section of a rule. */
public final class FreshnessSettings extends RuleSettings<FreshnessRule> {
  public static final Setting<AgeLimit> MAX_AGE =
      new Setting<>("freshness.max-age", AgeLimit::readOrAuto);

  private static final Setting<Boolean> ENABLED = Setting.enabled("freshness", true);
  private static final Setting<Optional<Duration>> FALLBACK =
      Setting.duration("freshness.fallback").orNone();
  public static final Setting<String> DUE = new Setting<>("freshness.due", Calendars::cron);
  public static final Setting<Duration> WITHIN =
      new Setting<>("freshness.within", value -> value.as(Durations::parsePositive));
  private static final Setting<ZoneId> ZONE = new Setting<>("freshness.zone", Calendars::zone);
  private static final Setting<List<LocalDate>> SKIP =
      new Setting<>("freshness.skip", Calendars::dates);
  private static final Setting<FreshnessClock> CLOCK =
      new Setting<>("freshness.clock", value -> value.constant(FreshnessClock.class));
  private static final Setting<Optional<Duration>> CRITICAL_AFTER =
      Setting.duration("freshness.critical-after").orNone();

  FreshnessSettings() {
    super(
        FreshnessRule.KEY,
        ENABLED,
        MAX_AGE,
        FALLBACK,
        DUE,
        WITHIN,
        ZONE,
        SKIP,
        CLOCK,
        CRITICAL_AFTER);
  }

  @Override
  public void checkKeys(YamlSection section) {
    section.atMostOneOf("max-age", "due");
    section.atMostOneOf("max-age", "within");
    section.atMostOneOf("due", "fallback");
    if (section.optional("max-age").filter(limit -> limit.is("auto")).isEmpty()) {
      Stream.of("zone", "skip", "fallback").forEach(key -> section.atMostOneOf("max-age", key));
    }
  }

  @Override
  public void complete(SettingValues values, YamlValue rule) {
    AgeLimit.checkCritical(values, MAX_AGE, CRITICAL_AFTER, rule);
  }

  @Override
  public void override(SettingValues earlier, SettingValues later) {
    if (later.has(MAX_AGE) || later.has(DUE)) {
      earlier.remove(MAX_AGE, DUE, ENABLED);
    }
    if (later.get(MAX_AGE).map(AgeLimit::criticalAfter).isPresent()) {
      earlier.remove(CRITICAL_AFTER);
    }
  }

  @Override
  public boolean escalates(SettingValues values) {
    FreshnessRule rule = build(values);
    return rule != null && rule.criticalAfter() != null;
  }

  @Override
  public @Nullable FreshnessRule build(SettingValues values) {
    if (!values.getOrDefault(ENABLED) || !(values.has(MAX_AGE) || values.has(DUE))) {
      return null;
    }
    return new FreshnessRule(
        expectation(values),
        values.get(CLOCK).orElse(FreshnessClock.DATA),
        AgeLimit.criticalAfter(values, MAX_AGE, CRITICAL_AFTER));
  }

  private static Expectation expectation(SettingValues values) {
    List<LocalDate> skip = values.get(SKIP).orElse(List.of());
    AgeLimit limit = values.get(MAX_AGE).orElse(null);
    if (limit == null) {
      Schedule schedule =
          new Schedule(values.get(DUE).orElseThrow(), values.get(ZONE).orElse(Calendars.UTC), skip);
      return new Expectation.Due(schedule, values.get(WITHIN).orElseGet(schedule::shortestGap));
    }
    Duration fallback = values.get(FALLBACK).flatMap(span -> span).orElse(null);
    return limit.span() == null
        ? new Expectation.Auto(values.get(ZONE).orElse(null), skip, fallback)
        : new Expectation.MaxAge(limit.span());
  }

  @Override
  public SettingValues inForce(SettingValues values) {
    FreshnessRule rule = build(values);
    SettingValues shown = new SettingValues();
    if (rule == null) {
      return shown.put(ENABLED, false);
    }
    if (rule.expectation() instanceof Expectation.Due due) {
      shown.put(DUE, due.schedule().cron()).put(WITHIN, due.within());
      shown.put(ZONE, due.schedule().zone()).put(SKIP, due.schedule().skip());
    } else if (rule.expectation() instanceof Expectation.Auto auto) {
      shown.put(FALLBACK, Optional.ofNullable(auto.fallback())).copy(values, ZONE, SKIP);
    }
    return shown.put(CLOCK, rule.clock()).copy(values, MAX_AGE, CRITICAL_AFTER);
  }
}
