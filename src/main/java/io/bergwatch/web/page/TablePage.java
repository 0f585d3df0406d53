package io.bergwatch.web.page;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.config.Explanation;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.query.view.UniformReport;
import io.bergwatch.web.api.IncidentReport;
import io.bergwatch.web.api.TableProfile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's report, arranged for its page. Its lists are newest first.
 *
 * @param timeline null while the history cannot be fetched
 * @param history the changes of schema, layout and lineage, those of one moment together
 */
public record TablePage(
    TableProfile report,
    List<IncidentReport> open,
    List<IncidentReport> resolved,
    Timeline.Range range,
    @Nullable Timeline timeline,
    List<HistoryRow> commits,
    List<Moment> history,
    List<HistoryRow> unaccepted,
    Set<Integer> brokenIds,
    List<HistoryRow> pending) {

  /** Changes that came at once. */
  public record Moment(Instant at, List<HistoryRow> changes) {}

  public static TablePage of(TableProfile report, Timeline.Range range, Instant now) {
    UniformReport uniform = report.summary().uniform();
    List<HistoryRow> commits =
        new ArrayList<>(HistoryRow.ofCommits(orNone(report.commits()), uniform));
    List<HistoryRow> changes = orNone(report.changes()).stream().map(HistoryRow::of).toList();
    Timeline timeline =
        Timeline.of(
            Stream.concat(commits.stream(), changes.stream()).toList(),
            report.incidents().stream().map(IncidentReport::incident).toList(),
            report.summary().freshness(),
            range,
            now);
    Collections.reverse(commits);
    Map<Instant, List<HistoryRow>> moments = new TreeMap<>(Comparator.reverseOrder());
    changes.forEach(
        change -> moments.computeIfAbsent(change.at(), at -> new ArrayList<>()).add(change));
    return new TablePage(
        report,
        report.incidents().stream().filter(each -> each.incident().resolvedAt() == null).toList(),
        report.incidents().stream().filter(each -> each.incident().resolvedAt() != null).toList(),
        range,
        report.commits() == null ? null : timeline,
        commits,
        moments.entrySet().stream()
            .map(moment -> new Moment(moment.getKey(), moment.getValue()))
            .toList(),
        inWords(report.unacceptedChanges(), now),
        orNone(report.unacceptedChanges()).stream()
            .map(SchemaChange::fieldId)
            .filter(Objects::nonNull)
            .collect(toSet()),
        inWords(uniform == null ? null : uniform.pendingSchemaChanges(), now));
  }

  /** Delta commits that Iceberg readers lack. They follow the last data that those readers see. */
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
    return brokenIds.contains(column.column().id());
  }

  /** The part of a column's path that its parents make up. */
  public String parentsOf(TableProfile.Field column) {
    return column.path().substring(0, column.path().length() - column.column().name().length());
  }

  private static List<HistoryRow> inWords(@Nullable List<SchemaChange> changes, Instant now) {
    return orNone(changes).stream().map(change -> HistoryRow.of(now, change)).toList();
  }

  private static <T> List<T> orNone(@Nullable List<T> items) {
    return requireNonNullElse(items, List.of());
  }
}
