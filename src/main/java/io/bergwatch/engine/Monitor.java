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
import io.bergwatch.signal.IncidentKinds;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A pure function from state and event to state and output, for the topology and the commands. */
public final class Monitor {
  /** Applies an event to the state under its key. Empty when the event is a repeat, or too late. */
  public static Optional<Outcome> apply(@Nullable StoredState state, Event event) {
    Status status = state == null ? null : state.status();
    if (event instanceof Event.Polled polled) {
      return TableMonitor.apply(
          state == null ? TableStateBuilder.first(polled.poll()) : table(state), polled);
    }
    if (event instanceof Event.Heartbeat heartbeat) {
      return Optional.of(CatalogMonitor.heartbeat((CatalogStatus) status, heartbeat));
    }
    if (event instanceof Event.PatternSnoozed snoozed) {
      Snoozes snoozes = status == null ? Snoozes.NONE : (Snoozes) status;
      return Optional.of(
          new Outcome(new StoredState(snoozes.with(snoozed.snooze()), null), List.of(), List.of()));
    }
    if (status instanceof CatalogStatus catalog) {
      return CatalogMonitor.apply(catalog, event);
    }
    return state != null && status instanceof TableStatus
        ? TableMonitor.apply(table(state), event)
        : Optional.empty();
  }

  private static TableStateBuilder table(StoredState state) {
    return new TableStateBuilder((TableStatus) state.status(), requireNonNull(state.details()));
  }

  /** The open incident that a command is about, unless it has ended or moved on since. */
  static Optional<Incident> target(OpenIncidents incidents, Event.Command command) {
    return incidents
        .byId(command.incidentId())
        .filter(incident -> command.sequence() == null || command.sequence() == incident.sequence())
        .filter(
            incident ->
                command.action().kind() != Action.Kind.ACCEPT
                    || IncidentKinds.describe(incident.kind()).acceptance() != null);
  }
}
