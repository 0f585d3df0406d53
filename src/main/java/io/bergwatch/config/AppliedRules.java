package io.bergwatch.config;

import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Schedule;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.signal.AgeLimit;
import io.bergwatch.signal.Calendars;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.freshness.Expectation;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.signal.freshness.FreshnessRule;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.uniform.UniformRule;
import io.bergwatch.signal.volume.VolumeRule;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that match one table, laid over each other: for each setting, the last to set it. */
public final class AppliedRules {
  private static final Policy DEFAULT = Policy.DEFAULT;

  private final Map<Setting<?>, Rule> winners = new HashMap<>();
  private final Map<SchemaChange.Kind, Boolean> breaking = new EnumMap<>(SchemaChange.Kind.class);
  private final List<String> alwaysNotified;

  AppliedRules(List<Rule> rules, List<String> alwaysNotified) {
    this.alwaysNotified = alwaysNotified;
    rules.forEach(this::apply);
  }

  private void apply(Rule rule) {
    if (rule.get(Setting.MAX_AGE).isPresent() || rule.get(Setting.DUE).isPresent()) {
      Stream.of(Setting.MAX_AGE, Setting.DUE, Setting.FRESHNESS).forEach(winners::remove);
    }

    if (rule.get(Setting.MAX_LAG).isPresent() || rule.get(Setting.MAX_VERSIONS).isPresent()) {
      winners.remove(Setting.UNIFORM);
    }
    if (rule.get(Setting.MAX_AGE).map(AgeLimit::criticalAfter).isPresent()) {
      winners.remove(Setting.STALE_CRITICAL_AFTER);
    }
    if (rule.get(Setting.MAX_LAG).map(AgeLimit::criticalAfter).isPresent()) {
      winners.remove(Setting.LAG_CRITICAL_AFTER);
    }
    rule.get(Setting.BREAKING).ifPresent(kinds -> classify(kinds, true));
    rule.get(Setting.HARMLESS).ifPresent(kinds -> classify(kinds, false));
    rule.values().keySet().forEach(setting -> winners.put(setting, rule));
  }

  /** Replaces one of the two lists, and takes its kinds out of the other. */
  private void classify(List<SchemaChange.Kind> kinds, boolean asBreaking) {
    breaking.values().removeIf(was -> was == asBreaking);
    kinds.forEach(kind -> breaking.put(kind, asBreaking));
  }

  /** Where a setting got its value; empty when it has its default. */
  Optional<String> originOf(Setting<?> setting) {
    return Optional.ofNullable(winners.get(setting)).map(Rule::origin);
  }

  <T> Optional<T> get(Setting<T> setting) {
    return Optional.ofNullable(winners.get(setting)).flatMap(rule -> rule.get(setting));
  }

  Policy policy() {
    return new Policy(
        get(Setting.POLL_INTERVAL).orElse(DEFAULT.pollInterval()),
        get(Setting.UNREADABLE_AFTER).orElse(DEFAULT.unreadableAfter()),
        get(Setting.BRANCH).orElse(DEFAULT.branch()),
        alerting(),
        freshness().orElse(null),
        drift(),
        uniform(),
        get(Setting.VOLUME).orElse(false) ? volume() : null);
  }

  private Alerting alerting() {
    Set<String> receivers = new TreeSet<>(alwaysNotified);
    get(Setting.NOTIFY).ifPresent(receivers::addAll);
    return new Alerting(
        get(Setting.TEAM).orElse(null),
        get(Setting.SEVERITY).orElse(DEFAULT.alerting().severity()),
        get(Setting.RUNBOOK).orElse(null),
        List.copyOf(receivers),
        get(Setting.HOLD_DOWN).orElse(DEFAULT.alerting().holdDown()),
        get(Setting.MAINTENANCE).orElse(List.of()));
  }

  private Optional<FreshnessRule> freshness() {
    return get(Setting.MAX_AGE)
        .map(this::maxAge)
        .or(() -> get(Setting.DUE).map(this::due))
        .filter(expectation -> get(Setting.FRESHNESS).orElse(true))
        .map(
            expectation ->
                new FreshnessRule(
                    expectation,
                    get(Setting.CLOCK).orElse(FreshnessClock.DATA),
                    criticalAfter(Setting.STALE_CRITICAL_AFTER, Setting.MAX_AGE)));
  }

  private Expectation maxAge(AgeLimit limit) {
    if (limit.span() != null) {
      return new Expectation.MaxAge(limit.span());
    }
    return new Expectation.Auto(
        get(Setting.ZONE).orElse(null),
        get(Setting.SKIP).orElse(List.of()),
        get(Setting.FALLBACK).flatMap(span -> span).orElse(null));
  }

  private Expectation due(String cron) {
    Schedule schedule =
        new Schedule(
            cron, get(Setting.ZONE).orElse(Calendars.UTC), get(Setting.SKIP).orElse(List.of()));
    return new Expectation.Due(schedule, get(Setting.WITHIN).orElseGet(schedule::shortestGap));
  }

  private DriftRule drift() {
    return new DriftRule(
        get(Setting.DRIFT).orElse(true),
        kinds(true),
        kinds(false),
        get(Setting.IGNORE).orElse(List.of()));
  }

  private List<SchemaChange.Kind> kinds(boolean areBreaking) {
    return breaking.entrySet().stream()
        .filter(kind -> kind.getValue() == areBreaking)
        .map(Map.Entry::getKey)
        .toList();
  }

  private UniformRule uniform() {
    return new UniformRule(
        get(Setting.UNIFORM).orElse(true),
        get(Setting.MAX_LAG).map(AgeLimit::span).orElse(DEFAULT.uniform().maxLag()),
        get(Setting.MAX_VERSIONS).flatMap(limit -> limit).orElse(null),
        criticalAfter(Setting.LAG_CRITICAL_AFTER, Setting.MAX_LAG),
        get(Setting.DELTA_LOG).orElse(null));
  }

  private VolumeRule volume() {
    VolumeRule usual = VolumeRule.DEFAULT;
    return new VolumeRule(
        get(Setting.MAX_DROP).orElse(Optional.ofNullable(usual.maxDropPercent())).orElse(null),
        get(Setting.LOAD_FACTOR).orElse(Optional.ofNullable(usual.loadFactor())).orElse(null),
        get(Setting.PERIOD).orElse(usual.period()),
        get(Setting.SETTLE).orElse(usual.settle()));
  }

  private @Nullable Duration criticalAfter(
      Setting<Optional<Duration>> explicit, Setting<AgeLimit> limit) {
    return get(explicit).orElseGet(() -> get(limit).map(AgeLimit::criticalAfter)).orElse(null);
  }
}
