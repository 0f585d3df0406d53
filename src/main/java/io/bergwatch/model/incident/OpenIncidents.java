package io.bergwatch.model.incident;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The open incidents of one table or catalog.
 *
 * @param goneSince for those in hold-down, since when their condition has stayed away
 * @param withheld whether a snooze or a maintenance window is keeping something back
 */
public record OpenIncidents(
    List<Incident> open, Map<IncidentKind, Instant> goneSince, boolean withheld) {
  public static final OpenIncidents NONE = new OpenIncidents(List.of(), Map.of(), false);

  public Optional<Incident> ofKind(IncidentKind kind) {
    return open.stream().filter(incident -> incident.kind().equals(kind)).findAny();
  }

  public Optional<Incident> byId(String id) {
    return open.stream().filter(incident -> incident.id().equals(id)).findAny();
  }
}
