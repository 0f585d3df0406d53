package io.bergwatch.model.incident;

import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A step in an incident's life, with the incident as it stood afterwards.
 *
 * @param before null for the opening
 * @param reason why an update was made, if it says nothing new about the problem. It is text, so
 *     that a later release's reasons are passed on.
 */
@SchemaName("Transition")
public record Transition(
    Step step, Instant at, Incident incident, @Nullable Routing before, @Nullable String reason) {
  /** Nobody has acknowledged the incident, and its rule has {@code repeat}. */
  public static final String REMINDER = "reminder";

  /** The incident followed its table to a new name. */
  public static final String RENAMED = "renamed";

  /** A receiver was added during a snooze. */
  public static final String REROUTED = "rerouted";

  /** Only what lineage says of the incident has changed. */
  public static final String CAUSE_CHANGED = "cause_changed";

  /** {@code UPDATED} is a new routing, new breaking changes, a snooze, or the end of one. */
  @SchemaName("Transition.Step")
  public enum Step {
    OPENED,
    UPDATED,
    ACKNOWLEDGED,
    RESOLVED
  }

  public static Transition opening(Instant at, Incident incident) {
    return new Transition(Step.OPENED, at, incident, null, null);
  }

  /** Unique to this step, and the same however often it is delivered. */
  public String id() {
    return incident.id() + "-" + incident.sequence();
  }
}
