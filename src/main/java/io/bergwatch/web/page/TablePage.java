package io.bergwatch.web.page;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.bergwatch.config.Explanation;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.query.UniformReport;
import io.bergwatch.signal.eventtime.EventTimeReport;
import io.bergwatch.signal.nulls.NullsReport;
import io.bergwatch.web.api.IncidentReport;
import io.bergwatch.web.api.TableProfile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's report, arranged for its page. Its lists are newest first.
 *
 * @param timeline null while the history cannot be fetched
 * @param history the changes of schema, layout and lineage, grouped by time
 */
public record TablePage(
    TableProfile report,
    Timeline.Range range,
    @Nullable Timeline timeline,
    List<HistoryRow> commits,
    Map<Instant, List<HistoryRow>> history,
    List<HistoryRow> unaccepted,
    List<HistoryRow> pending,
    List<LaneChart> eventTimeCharts,
    List<NullsRow> nulls) {

  public static TablePage of(TableProfile report, Timeline.Range range, Instant now) {
    UniformReport uniform = report.summary().uniform();
    List<HistoryRow> commits =
        new ArrayList<>(
            HistoryRow.ofCommits(orEmpty(report.commits()), orEmpty(report.changes()), uniform));
    LastChange lastData = report.activity() == null ? null : report.activity().lastData();
    if (lastData != null
        && lastData.bound() == LastChange.Bound.EXACT
        && !commits.isEmpty()
        && commits.get(0).at().isAfter(lastData.at())) {
      commits.add(0, HistoryRow.ofLastData(lastData.at()));
    }
    List<HistoryRow> changes = orEmpty(report.changes()).stream().map(HistoryRow::of).toList();
    Timeline timeline =
        Timeline.of(
            Stream.concat(commits.stream(), changes.stream()).toList(),
            report.incidents().stream().map(IncidentReport::incident).toList(),
            report.summary().freshness(),
            range,
            now);
    Collections.reverse(commits);
    EventTimeReport eventTime = report.summary().eventTime();
    NullsReport nulls = report.summary().nulls();
    return new TablePage(
        report,
        range,
        report.commits() == null ? null : timeline,
        commits,
        new TreeMap<>(changes.stream().collect(groupingBy(HistoryRow::at))).descendingMap(),
        toRows(report.unacceptedChanges(), now),
        toRows(uniform == null ? null : uniform.pendingSchemaChanges(), now),
        eventTime == null
            ? List.of()
            : Stream.of(LaneChart.ofPartitions(eventTime, now), LaneChart.ofPeriods(eventTime, now))
                .filter(Objects::nonNull)
                .toList(),
        nulls == null ? List.of() : NullsRow.of(nulls, report.summary().findings()));
  }

  public List<IncidentReport> open() {
    return report.incidents().stream()
        .filter(each -> each.incident().resolvedAt() == null)
        .toList();
  }

  public List<IncidentReport> resolved() {
    return report.incidents().stream()
        .filter(each -> each.incident().resolvedAt() != null)
        .toList();
  }

  /** Unconverted Delta commits. They are all newer than the last data that Iceberg readers see. */
  public long unconverted() {
    UniformReport uniform = report.summary().uniform();
    boolean converted = uniform != null && uniform.convertedDeltaVersion() != null;
    return converted ? requireNonNullElse(requireNonNull(uniform).lagVersions(), 0L) : 0;
  }

  public long commitsSinceData() {
    Activity visible = requireNonNull(report.activity());
    return unconverted() + visible.maintenanceSince() + visible.emptySince();
  }

  /** The writer of a UniForm table commits to Delta, whether or not that gets converted. */
  public @Nullable Instant writerLastSeen() {
    Activity written = report.deltaActivity() == null ? report.activity() : report.deltaActivity();
    return written == null ? null : written.lastCommit().time();
  }

  public List<Timeline.Range> ranges() {
    return List.of(Timeline.Range.values());
  }

  /** The settings that are not defaults, by where they come from. */
  public Map<String, List<Explanation.Entry>> rules() {
    return report.rule().stream()
        .filter(each -> !each.origin().equals("default"))
        .collect(groupingBy(Explanation.Entry::origin, LinkedHashMap::new, Collectors.toList()));
  }

  public List<Explanation.Entry> defaults() {
    return report.rule().stream().filter(each -> each.origin().equals("default")).toList();
  }

  /** Whether a change to this column is waiting to be accepted. */
  public boolean isBroken(TableProfile.Field column) {
    return orEmpty(report.unacceptedChanges()).stream()
        .anyMatch(change -> Objects.equals(change.fieldId(), column.column().id()));
  }

  /** A column's path without its own name. */
  public String parentsOf(TableProfile.Field column) {
    return column.path().substring(0, column.path().length() - column.column().name().length());
  }

  private static List<HistoryRow> toRows(@Nullable List<SchemaChange> changes, Instant now) {
    return orEmpty(changes).stream().map(change -> HistoryRow.of(now, change)).toList();
  }

  private static <T> List<T> orEmpty(@Nullable List<T> items) {
    return requireNonNullElse(items, List.of());
  }
}
