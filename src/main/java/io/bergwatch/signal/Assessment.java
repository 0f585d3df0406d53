package io.bergwatch.signal;

import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import org.jspecify.annotations.Nullable;

/** What one read says about one kind of problem. */
public sealed interface Assessment {
  Assessment HEALTHY = new Absent(Incident.Resolution.RECOVERED);
  Assessment NOT_WATCHED = new Absent(Incident.Resolution.UNWATCHED);
  Assessment SUPERSEDED = new Absent(Incident.Resolution.SUPERSEDED);

  Assessment RULE_CHANGED = new Absent(Incident.Resolution.RULE_CHANGED);
  Assessment EXPIRED = new Absent(Incident.Resolution.EXPIRED);

  /** There is no such problem. An open incident ends with that resolution. */
  record Absent(Incident.Resolution resolution) implements Assessment {}

  /**
   * The problem is there.
   *
   * @param cause if a problem of this kind is found too, only that one is reported
   */
  record Unhealthy(Finding finding, @Nullable IncidentKind cause) implements Assessment {
    public Unhealthy(Finding finding) {
      this(finding, null);
    }
  }

  /** The read cannot tell. The table is not shown as healthy, and an open incident stays open. */
  record Unknown(String reason) implements Assessment {}
}
