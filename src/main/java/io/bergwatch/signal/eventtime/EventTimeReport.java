package io.bergwatch.signal.eventtime;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.signal.Deadlines;
import io.bergwatch.signal.ManifestView;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.support.json.SchemaName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table's event time. The field names are public API. The lists are null where the table's
 * history is not at hand, as in a list of tables.
 *
 * @param verdict the worst of the table and its partition values; null if none is judged
 * @param column null for a rule that goes by the watermark
 * @param lagSeconds the age of {@code latest}; null while the table is not being read
 * @param unknownBecause the cause and the remedy, if the bound or the verdict is unknown
 * @param maxAgeSeconds the rule's limit, or the one that was learned
 * @param missing the periods that provably have no row, accepted ones included
 * @param periods each one within the lookback, oldest first
 */
@SchemaName("EventTimeReport")
public record EventTimeReport(
    @Nullable Verdict verdict,
    @Nullable String column,
    @Nullable Instant latest,
    NewestTime.Bound bound,
    @Nullable Double lagSeconds,
    @Nullable Instant watermark,
    @Nullable String unknownBecause,
    @Nullable Double maxAgeSeconds,
    @Nullable String per,
    @Nullable List<String> missing,
    @Nullable List<Partition> partitions,
    @Nullable List<PeriodStatus> periods) {

  /** One value of the {@code per} field. A retired one has no verdict until it has newer data. */
  @SchemaName("EventTimeReport.Partition")
  public record Partition(
      @Nullable String value,
      @Nullable Instant latest,
      NewestTime.Bound bound,
      @Nullable Verdict verdict,
      boolean retired) {}

  /** Null for a table with no such rule. If its last read is not current, nothing is fresh. */
  public static @Nullable EventTimeReport of(
      TableStatus table, @Nullable TableDetails details, boolean current, Instant now) {
    EventTime time = table.measurement(EventTime.KEY);
    if (time == null) {
      return null;
    }
    Optional<Lateness> lateness =
        Optional.ofNullable(details).flatMap(known -> lateness(table, known));
    List<PeriodStatus> periods =
        lateness
            .map(
                each ->
                    MissingDataSignal.periods(
                        each.rule(),
                        requireNonNull(details).state(MissingDataSignal.Accepted.KEY),
                        each.facts()))
            .orElse(null);
    Instant latest = time.newest() == null ? null : time.newest().latest();
    return new EventTimeReport(
        shown(time.verdict(), current),
        time.column(),
        latest,
        time.newest() == null ? NewestTime.Bound.UNKNOWN : time.newest().bound(),
        latest == null || !current ? null : seconds(Duration.between(latest, now)),
        time.watermark(),
        time.unknownBecause(),
        lateness.map(Lateness::limit).map(EventTimeReport::seconds).orElse(null),
        lateness.map(each -> each.rule().column()).map(ManifestQuery.TimeColumn::per).orElse(null),
        periods == null
            ? null
            : periods.stream()
                .filter(
                    period ->
                        period.state() == PeriodStatus.State.MISSING
                            || period.state() == PeriodStatus.State.ACCEPTED)
                .map(PeriodStatus::label)
                .toList(),
        lateness
            .map(
                each ->
                    each.partitions().stream()
                        .map(partition -> partition(partition, current))
                        .toList())
            .orElse(null),
        periods);
  }

  /**
   * As of the last poll. The table is polled and reported again when one of the verdicts runs out.
   */
  private static Optional<Lateness> lateness(TableStatus table, TableDetails details) {
    EventTimeRule rule = details.policy().rule(EventTimeRule.KEY);
    return rule == null || table.facts() == null
        ? Optional.empty()
        : ManifestView.of(details, table.facts(), new Deadlines(table.polledAt()))
            .map(manifests -> new Lateness(rule, details, manifests));
  }

  private static Partition partition(Lateness.Judged judged, boolean current) {
    return new Partition(
        judged.value(),
        judged.newest().latest(),
        judged.newest().bound(),
        shown(judged.verdict(), current),
        judged.accepted());
  }

  private static @Nullable Verdict shown(@Nullable Verdict verdict, boolean current) {
    return verdict == Verdict.FRESH && !current ? Verdict.UNKNOWN : verdict;
  }

  /** A bound may lie in the future, and an age is never negative. */
  private static Double seconds(Duration span) {
    return Math.max(0, span.toMillis()) / 1e3;
  }
}
