package io.bergwatch.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.DatasetLineage;
import io.bergwatch.model.status.Deliveries;
import io.bergwatch.model.status.EndedSessions;
import io.bergwatch.model.status.ExpectedChanges;
import io.bergwatch.model.status.RecentRuns;
import io.bergwatch.model.status.Snoozes;
import io.bergwatch.model.status.Status;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.signal.IncidentKinds;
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
    if (event instanceof Event.Renamed renamed) {
      return Optional.of(Renames.arrive(state == null ? null : table(state), renamed));
    }
    if (event instanceof Event.RunReported reported) {
      return RunMerger.apply((RecentRuns) requireNonNullElse(status, RecentRuns.NONE), reported);
    }
    if (status instanceof CatalogStatus catalog) {
      return CatalogMonitor.apply(catalog, event);
    }
    if (state != null && status instanceof TableStatus) {
      return TableMonitor.apply(table(state), event);
    }
    if (event instanceof Event.Unwatched) {
      return Optional.ofNullable(state).map(forgotten -> Outcome.of(null));
    }
    return Optional.ofNullable(record(status, event))
        .map(next -> Outcome.of(new StoredState(next, null)));
  }

  /** For the events that are only kept, and concern no one table or catalog. */
  private static @Nullable Status record(@Nullable Status status, Event event) {
    if (event instanceof Event.PatternSnoozed snoozed) {
      return ((Snoozes) requireNonNullElse(status, Snoozes.NONE)).with(snoozed.snooze());
    }
    if (event instanceof Event.ChangeExpected expected) {
      return ((ExpectedChanges) requireNonNullElse(status, ExpectedChanges.NONE))
          .with(expected.change());
    }
    if (event instanceof Event.SignedOut signedOut) {
      return ((EndedSessions) requireNonNullElse(status, EndedSessions.NONE)).with(signedOut);
    }
    if (event instanceof Event.DatasetWritten written) {
      return DatasetLineage.after((DatasetLineage) status, written.run(), written.at());
    }
    return event instanceof Event.Delivered delivered
        ? Deliveries.after((Deliveries) status, delivered)
        : null;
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
                    || IncidentKinds.canBeAccepted(incident.kind(), incident.evidence()));
  }
}
