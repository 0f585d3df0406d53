package io.bergwatch.model.incident;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A step in an incident's life, with the incident as it stood afterwards.
 *
 * @param before null for the opening
 */
public record Transition(Step step, Instant at, Incident incident, @Nullable Routing before) {

  /** {@code UPDATED} is a new routing, new breaking changes, a snooze, or the end of one. */
  public enum Step {
    OPENED,
    UPDATED,
    ACKNOWLEDGED,
    RESOLVED
  }

  public static Transition opening(Instant at, Incident incident) {
    return new Transition(Step.OPENED, at, incident, null);
  }

  /** Unique to this step, and the same however often it is delivered. */
  public String id() {
    return incident.id() + "-" + incident.sequence();
  }
}
