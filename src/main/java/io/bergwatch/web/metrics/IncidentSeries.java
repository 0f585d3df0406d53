package io.bergwatch.web.metrics;

import static io.bergwatch.web.metrics.Family.gauge;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.IncidentView.State;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.IncidentKinds;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Open incidents, for alert rules. No filter or cap applies, because it could hide an alert. */
final class IncidentSeries {
  static void write(Exposition out, List<Incident> incidents, Instant now) {
    out.family(
        gauge("incident_open", "1 for each open incident."),
        incidents,
        incident -> labels(incident, now),
        incident -> 1);

    Map<IncidentKind, Long> counts =
        incidents.stream().collect(groupingBy(Incident::kind, counting()));
    out.family(
        gauge("incidents", "Open incidents of the tables and catalogs that this replica exports."),
        IncidentKinds.ALL,
        kind -> Labels.of("kind", kind.code()),
        kind -> counts.getOrDefault(kind, 0L));
  }

  private static Labels labels(Incident incident, Instant now) {
    TableName table = incident.table();
    // An expired snooze stays on the incident until its table is next polled.
    boolean snoozed = incident.snoozedUntil() != null && now.isBefore(incident.snoozedUntil());
    State unsnoozed = incident.acknowledgedAt() == null ? State.OPEN : State.ACKNOWLEDGED;
    Labels labels =
        (table == null ? Labels.of("catalog", incident.catalog()) : Labels.of(table))
            .and("kind", incident.kind().code())
            .and("severity", incident.severity())
            .and("team", requireNonNullElse(incident.team(), ""))
            .and("state", snoozed ? State.SNOOZED : unsnoozed);
    TableName root = incident.routing().root();
    Labels withRoot = root == null ? labels : labels.and("root_table", root.toString());
    return incident.waiting() ? withRoot.and("waiting", "true") : withRoot;
  }
}
