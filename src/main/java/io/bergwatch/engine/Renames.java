package io.bergwatch.engine;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.status.Presence;
import io.bergwatch.model.status.Successor;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.IncidentKinds;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Moves a table's state to its new name. State is kept by name, so this takes three events: a
 * poller tells the old name where its id was found, the old name passes its state on, and the new
 * name takes it.
 */
final class Renames {
  /** Empty if the name has another table by now, or its state has already moved. */
  static Optional<Outcome> foundElsewhere(TableStateBuilder table, Event.FoundElsewhere event) {
    if (!event.tableId().equals(table.status.tableId())
        || table.status.presenceOrNone().renamedTo().isPresent()) {
      return Optional.empty();
    }
    Instant now = event.successor().foundAt();
    table.updatePresence(next -> next.withSuccessor(event.successor()));
    if (event.successor().kind() == Successor.Kind.CATALOG_RENAME) {
      move(table, now, now);
      return Optional.of(table.forget(Assessment.NOT_WATCHED, now));
    }
    // Only a direct read can tell a rename from a copy.
    table.update(next -> next.recheckAt(now.minusMillis(1)).refreshRequestedAt(now));
    return Optional.of(table.keep());
  }

  /**
   * Sends the state to the successor. The old name keeps its baseline, for a table that takes it.
   */
  static void move(TableStateBuilder table, Instant renamedAt, Instant now) {
    Successor successor = requireNonNull(table.status.presenceOrNone().successor());
    List<Incident> staying = new ArrayList<>();
    List<Incident> moving = new ArrayList<>();
    OpenIncidents incidents = table.status.incidents();
    for (Incident incident : incidents.open()) {
      if (IncidentKinds.isAboutAbsence(incident.kind())) {
        staying.add(incident);
      } else {
        Transition step = IncidentChanges.rename(incident, successor.table(), now);
        table.addStep(step);
        moving.add(step.incident());
      }
    }
    TableStatus moved =
        table
            .status
            .with()
            .table(successor.table())
            .facts(requireNonNull(table.status.facts()).withoutTag())
            .findings(
                table.findings.values().stream()
                    .filter(each -> !IncidentKinds.isAboutAbsence(each.kind()))
                    .toList())
            .incidents(new OpenIncidents(moving, incidents.goneSince(), incidents.withheld()))
            .droppedAt(null)
            .presence(Presence.NONE.withAppearedAt(table.status.presenceOrNone().appearedAt()))
            .build();
    table.send(
        new Event.Renamed(
            new Change.Rename(renamedAt, table.status.table(), successor.table()),
            moved,
            table.details));
    table.findings.keySet().removeIf(kind -> !IncidentKinds.isAboutAbsence(kind));
    table.update(next -> next.incidents(new OpenIncidents(staying, Map.of(), false)));
    table.updatePresence(
        next ->
            next.withSuccessor(
                new Successor(successor.table(), successor.kind(), successor.foundAt(), now)));
  }

  /**
   * The new name takes the state. It has one of its own if the table had this name before, or if
   * its poller gave up waiting. The incidents of that one end, and the next poll finds what
   * remains.
   */
  static Outcome arrive(@Nullable TableStateBuilder present, Event.Renamed event) {
    Instant now = Collections.max(List.of(event.rename().at(), event.status().polledAt()));
    TableStateBuilder table = new TableStateBuilder(event.status(), event.details());
    if (present != null) {
      present.forget(Assessment.SUPERSEDED, now).transitions().forEach(table::addStep);
    }
    // No poll that began from another state may count.
    long revision =
        Math.max(event.status().revision(), present == null ? 0 : present.status.revision()) + 1;
    table.update(next -> next.revision(revision).recheckAt(now).refreshRequestedAt(now));
    table.publish(event.rename());
    return table.keep();
  }
}
