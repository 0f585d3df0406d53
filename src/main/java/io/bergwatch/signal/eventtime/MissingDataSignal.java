package io.bergwatch.signal.eventtime;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.Key;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.manifest.CalendarPeriod;
import io.bergwatch.model.manifest.EventTimes;
import io.bergwatch.model.manifest.ManifestFacts;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Evaluation;
import io.bergwatch.signal.KindDescription;
import io.bergwatch.signal.ManifestView;
import io.bergwatch.signal.Signal;
import io.bergwatch.signal.TableGauge;
import io.bergwatch.support.Lists;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds hours, days or months without a row, between others that have some. The measurement is
 * their number.
 */
public final class MissingDataSignal implements Signal<MissingDataSignal.Accepted, Integer> {
  /**
   * The periods without a row, oldest first. The first of them begins at {@code from}, and the last
   * ends at {@code until}.
   */
  @JsonTypeName("missing_data")
  @SchemaName("Evidence.MissingData")
  public record MissingData(
      String column, CalendarPeriod period, List<String> missing, Instant from, Instant until)
      implements Evidence {
    @Override
    public boolean isNewsSince(Evidence earlier) {
      return !(earlier instanceof MissingData before) || !before.missing.containsAll(missing);
    }
  }

  /** The periods that are meant to have no rows. */
  record Accepted(List<String> periods) {
    static final Key<Accepted> KEY = new Key<>("acceptedGaps", Accepted.class);
    private static final int MAX_PERIODS = 2_000;
  }

  public static final IncidentKind KIND = new IncidentKind("missing_data");

  private static final Definition<Accepted, Integer> DEFINITION =
      new Definition<>(
          new KindDescription(
              KIND,
              "Missing data",
              "bad",
              "gap",
              "tables with missing data",
              new KindDescription.Acceptance(
                  "Accept gaps",
                  "These periods count as empty on purpose, and the incident resolves.",
                  "The gaps are accepted, and the incident resolved.")),
          EventTimeSettings.INSTANCE,
          List.of(MissingData.class),
          Accepted.KEY,
          new Key<>("missingPeriods", Integer.class),
          List.of(
              TableGauge.verdict(
                  "table_missing_periods",
                  "Hours, days or months without a row that have not been accepted.",
                  (count, unhealthy, now) -> count)));

  @Override
  public Definition<Accepted, Integer> definition() {
    return DEFINITION;
  }

  @Override
  public Accepted accept(@Nullable Accepted before, Evidence evidence, Instant at) {
    List<String> periods = new ArrayList<>(before == null ? List.of() : before.periods());
    periods.addAll(evidence instanceof MissingData gaps ? gaps.missing() : List.of());
    return new Accepted(Lists.last(periods, Accepted.MAX_PERIODS));
  }

  /** Empty if they are not known. */
  static List<PeriodStatus> periods(
      EventTimeRule rule, @Nullable Accepted accepted, ManifestFacts facts) {
    return PeriodStatus.of(
        facts.times() == null ? null : facts.times().coverage(),
        rule,
        accepted == null ? List.of() : accepted.periods());
  }

  @Override
  public @Nullable Integer measure(
      @Nullable Accepted accepted, @Nullable Integer previous, Evaluation at) {
    Assessment found = evaluate(accepted, null, at);
    if (found instanceof Assessment.Unhealthy unhealthy) {
      return ((MissingData) unhealthy.finding().evidence()).missing().size();
    }
    return found instanceof Assessment.Unknown || found.equals(Assessment.NOT_WATCHED) ? null : 0;
  }

  @Override
  public Assessment evaluate(@Nullable Accepted accepted, @Nullable Integer count, Evaluation at) {
    EventTimeRule rule = at.policy().rule(EventTimeRule.KEY);
    if (rule == null || rule.period() == null) {
      return Assessment.NOT_WATCHED;
    }
    ManifestView manifests = at.manifests().orElse(null);
    if (manifests == null) {
      return ManifestView.STILL_READING;
    }
    EventTimes times = manifests.facts().times();
    if (times == null) {
      return new Assessment.Unknown(EventTimeMessages.unreadable(manifests.facts()));
    }
    List<PeriodStatus> periods = periods(rule, accepted, manifests.facts());
    List<PeriodStatus> missing =
        periods.stream().filter(period -> period.state() == PeriodStatus.State.MISSING).toList();
    if (!missing.isEmpty()) {
      return rule.isSettling(manifests)
          ? EventTimeMessages.SETTLING
          : new Assessment.Unhealthy(finding(missing, rule, at));
    }
    if (periods.isEmpty()
        ? times.newest() != null
        : periods.stream().anyMatch(period -> period.state() == PeriodStatus.State.UNKNOWN)) {
      return new Assessment.Unknown(
          "whether it has gaps is unknown: "
              + EventTimeMessages.withoutBounds(requireNonNull(rule.column()).name()));
    }
    // A gap that has only left the lookback was not filled.
    boolean outOfSight =
        !periods.isEmpty()
            && at.previous()
                .incidents()
                .ofKind(KIND)
                .filter(
                    open ->
                        open.evidence() instanceof MissingData gaps
                            && !gaps.until().isAfter(periods.get(0).from()))
                .isPresent();
    return outOfSight ? Assessment.EXPIRED : Assessment.HEALTHY;
  }

  private static Finding finding(List<PeriodStatus> missing, EventTimeRule rule, Evaluation at) {
    MissingData gaps =
        new MissingData(
            requireNonNull(rule.column()).name(),
            requireNonNull(rule.period()),
            missing.stream().map(PeriodStatus::label).toList(),
            missing.get(0).from(),
            missing.get(missing.size() - 1).until());
    String summary =
        "no rows for %s of `%s`: %s"
            .formatted(
                Text.count(missing.size(), Text.code(gaps.period())),
                gaps.column(),
                Text.firstFew(gaps.missing()));
    return new Finding(
        KIND,
        at.policy().alerting().severity(),
        summary,
        "Load what is missing. If there was nothing to load, accept the gaps.",
        gaps,
        missing.get(0).until());
  }
}
