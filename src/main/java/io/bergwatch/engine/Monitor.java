package io.bergwatch.engine;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.Snoozes;
import io.bergwatch.model.status.Status;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableStatus;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one implementation of the rules. The topology and the commands all call it. */
public final class Monitor {
  private Monitor() {}

  /** Applies an event to the state under its key. Empty when the event is a repeat, or too late. */
  public static Optional<Outcome> apply(@Nullable StoredState state, Event event) {
    Status status = state == null ? null : state.status();
    if (event instanceof Event.Polled polled) {
      return TableMonitor.apply(TableStateBuilder.of(state, polled.poll()), polled);
    }
    if (event instanceof Event.Heartbeat heartbeat) {
      return Optional.of(CatalogMonitor.hear((CatalogStatus) status, heartbeat));
    }
    if (event instanceof Event.PatternSnoozed snoozed) {
      Snoozes snoozes = status == null ? Snoozes.NONE : (Snoozes) status;
      return Optional.of(
          new Outcome(new StoredState(snoozes.with(snoozed.snooze()), null), List.of(), List.of()));
    }
    if (status instanceof CatalogStatus catalog) {
      return CatalogMonitor.apply(catalog, event);
    }
    return status instanceof TableStatus table
        ? TableMonitor.apply(
            new TableStateBuilder(table, requireNonNull(requireNonNull(state).details())), event)
        : Optional.empty();
  }

  /** The open incident that a command is about, unless it has ended or moved on since. */
  static Optional<Incident> target(OpenIncidents incidents, Event.Command command) {
    return incidents
        .byId(command.incidentId())
        .filter(incident -> command.sequence() == null || command.sequence() == incident.sequence())
        .filter(
            incident ->
                command.action().kind() != Action.Kind.ACCEPT || incident.kind().acceptable());
  }
}
