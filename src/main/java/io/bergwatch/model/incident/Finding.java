package io.bergwatch.model.incident;

import io.bergwatch.model.policy.Severity;
import java.time.Instant;

/** What one look says about one kind of trouble. A look that cannot tell has no finding. */
public sealed interface Finding {
  Finding RECOVERED = new Absent(Incident.Resolution.RECOVERED);
  Finding SUPERSEDED = new Absent(Incident.Resolution.SUPERSEDED);
  Finding UNWATCHED = new Absent(Incident.Resolution.UNWATCHED);

  record Present(Severity severity, String summary, Evidence evidence, Instant since)
      implements Finding {}

  record Absent(Incident.Resolution resolution) implements Finding {}
}
