package io.bergwatch.signal.eventtime;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.manifest.EventTimes;
import io.bergwatch.model.manifest.Load;
import io.bergwatch.model.manifest.ManifestFacts;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Evaluation;
import io.bergwatch.signal.KindDescription;
import io.bergwatch.signal.ManifestView;
import io.bergwatch.signal.Signal;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds tables, and values of a partition field, whose newest event is too old. */
public final class LateDataSignal implements Signal<LateDataState, EventTime> {
  /**
   * The newest event is too old.
   *
   * @param column null for the watermark
   * @param atMost the table's newest event time, or an upper bound for it
   * @param wholeTable false if only some partition values are late
   */
  @JsonTypeName("late_data")
  @SchemaName("Evidence.LateData")
  public record LateData(
      @Nullable String column,
      Instant atMost,
      NewestTime.Bound bound,
      boolean wholeTable,
      @Nullable String per,
      List<LatePartition> partitions)
      implements Evidence {
    /** A value that recovers is no news, and neither is one more while the whole table is late. */
    @Override
    public boolean isNewsSince(Evidence earlier) {
      return !(earlier instanceof LateData before)
          || (!before.wholeTable && (wholeTable || !before.values().containsAll(values())));
    }

    private Set<@Nullable String> values() {
      return partitions.stream().map(LatePartition::value).collect(toCollection(HashSet::new));
    }
  }

  /** A partition value, which has no event after that time. */
  @SchemaName("Evidence.LatePartition")
  public record LatePartition(@Nullable String value, Instant atMost) {}

  public static final IncidentKind KIND = new IncidentKind("late_data");

  private static final Definition<LateDataState, EventTime> DEFINITION =
      new Definition<>(
          new KindDescription(
              KIND,
              "Late data",
              "bad",
              "lag",
              "tables with late data",
              new KindDescription.Acceptance(
                  "Accept",
                  "What is late is not watched until it has newer data, and the incident resolves.",
                  "The late data is accepted, and the incident resolved.")),
          EventTimeSettings.INSTANCE,
          List.of(LateData.class),
          LateDataState.KEY,
          EventTime.KEY,
          EventTime.GAUGES);

  @Override
  public Definition<LateDataState, EventTime> definition() {
    return DEFINITION;
  }

  @Override
  public ReadScope extend(ReadScope scope, Policy policy) {
    EventTimeRule rule = policy.rule(EventTimeRule.KEY);
    if (rule == null) {
      return scope;
    }
    return (rule.auto() ? scope.forLearning() : scope)
        .withManifestQuery(
            query ->
                query.withTime(rule.column()).withLoadTimes(rule.auto() && rule.column() != null));
  }

  @Override
  public @Nullable LateDataState update(
      @Nullable LateDataState before, ManifestScan scan, Evaluation at) {
    EventTimeRule rule = at.policy().rule(EventTimeRule.KEY);
    if (rule == null) {
      return null;
    }
    LateDataState state = requireNonNullElse(before, LateDataState.NONE).under(rule);
    ManifestFacts facts = requireNonNull(scan.facts());
    EventTimes times = Lateness.timesIn(facts, rule);
    if (times == null) {
      return state;
    }
    UsualDelay delay = state.delay();
    if (rule.auto() && rule.column() == null) {
      delay = delay.after(facts.committedAt(), requireNonNull(facts.watermark()));
    }
    for (Load load : scan.loads()) {
      delay = load.newestTime() == null ? delay : delay.after(load.at(), load.newestTime());
    }
    return state.after(times, facts.committedAt()).withDelay(delay);
  }

  @Override
  public @Nullable LateDataState changePolicy(
      @Nullable LateDataState state, Policy before, Evaluation at) {
    return at.policy().rule(EventTimeRule.KEY) == null
            || !before.branch().equals(at.policy().branch())
        ? null
        : state;
  }

  @Override
  public @Nullable LateDataState accept(
      @Nullable LateDataState state, Evidence evidence, Instant at) {
    return state != null && evidence instanceof LateData late ? state.accepting(late) : state;
  }

  @Override
  public @Nullable EventTime measure(
      @Nullable LateDataState state, @Nullable EventTime previous, Evaluation at) {
    EventTimeRule rule = at.policy().rule(EventTimeRule.KEY);
    if (rule == null) {
      return null;
    }
    String column = rule.column() == null ? null : rule.column().name();
    Lateness lateness =
        at.manifests()
            .map(manifests -> new Lateness(rule, at.details().get(), manifests))
            .orElse(null);
    if (lateness == null) {
      return new EventTime(
          rule.hasLimit() ? Verdict.UNKNOWN : null,
          column,
          null,
          null,
          0,
          ManifestView.STILL_READING.reason());
    }
    EventTimes times = Lateness.timesIn(lateness.facts(), rule);
    return new EventTime(
        lateness.verdict(),
        column,
        times == null ? null : times.newest(),
        lateness.facts().watermark(),
        (int)
            lateness.partitions().stream().filter(each -> each.verdict() == Verdict.STALE).count(),
        EventTimeMessages.unknownBecause(lateness));
  }

  @Override
  public Assessment evaluate(
      @Nullable LateDataState state, @Nullable EventTime time, Evaluation at) {
    EventTimeRule rule = at.policy().rule(EventTimeRule.KEY);
    if (rule == null || time == null) {
      return Assessment.NOT_WATCHED;
    }
    ManifestView manifests = at.manifests().orElse(null);
    if (manifests == null) {
      return ManifestView.STILL_READING;
    }
    Lateness lateness = new Lateness(rule, at.details().get(), manifests);
    if (lateness.table() == null || time.verdict() == Verdict.UNKNOWN) {
      return new Assessment.Unknown(requireNonNull(time.unknownBecause()));
    }
    if (time.verdict() != Verdict.STALE) {
      return rule.hasLimit() ? Assessment.HEALTHY : Assessment.NOT_WATCHED;
    }
    return rule.isSettling(manifests) ? EventTimeMessages.SETTLING : late(lateness, at);
  }

  private static Assessment late(Lateness lateness, Evaluation at) {
    Lateness.Judged table = requireNonNull(lateness.table());
    ManifestQuery.TimeColumn column = lateness.rule().column();
    LateData late =
        new LateData(
            column == null ? null : column.name(),
            table.newest().atMost(),
            table.newest().bound(),
            table.verdict() == Verdict.STALE,
            column == null ? null : column.per(),
            lateness.partitions().stream()
                .filter(each -> each.verdict() == Verdict.STALE)
                .map(each -> new LatePartition(each.value(), each.newest().atMost()))
                .toList());
    Instant since =
        lateness.all(Verdict.STALE).stream()
            .map(each -> requireNonNull(each.deadline()))
            .min(naturalOrder())
            .orElseThrow();
    Finding finding =
        new Finding(
            KIND,
            at.severity(since, lateness.rule().criticalAfter()),
            EventTimeMessages.late(late, lateness),
            EventTimeMessages.remedy(late),
            late,
            since);
    // A table that gets no data at all, or none that is converted, has late events for that reason.
    IncidentKind cause =
        at.assessments().get(IncidentKind.STALE) instanceof Assessment.Unhealthy
            ? IncidentKind.STALE
            : IncidentKind.UNIFORM_LAG;
    return new Assessment.Unhealthy(finding, late.wholeTable() ? cause : null);
  }
}
