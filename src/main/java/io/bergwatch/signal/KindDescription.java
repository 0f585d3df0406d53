package io.bergwatch.signal;

import io.bergwatch.model.incident.IncidentKind;
import org.jspecify.annotations.Nullable;

/**
 * How one kind of incident is shown to people.
 *
 * @param tone a class of the pages' style sheet
 * @param icon a symbol of {@code sprites.html}
 * @param plural what follows a count of them, as in "12 stale tables"
 * @param acceptance null when an operator cannot end the incident by accepting the change
 */
public record KindDescription(
    IncidentKind kind,
    String label,
    String tone,
    String icon,
    String plural,
    @Nullable Acceptance acceptance) {

  /** The button that accepts an incident, what it will do, and what it has done. */
  public record Acceptance(String label, String consequence, String done) {}
}
