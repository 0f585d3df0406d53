package io.bergwatch.web.page;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.signal.KindDescription;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * A button beside an open incident, and the API call that it makes.
 *
 * @param fields the inputs of its dialog; empty for no dialog
 * @param primary whether it resolves the incident; if so, it fails once the incident has changed
 */
public record ActionButton(
    String label,
    String method,
    String route,
    String fields,
    String consequence,
    String doneMessage,
    boolean primary) {

  private static final ActionButton ACKNOWLEDGE =
      new ActionButton(
          "Acknowledge",
          "POST",
          "acknowledge",
          "note",
          "This tells its receivers that someone is on it. It stays open until its cause is gone.",
          "Acknowledged.",
          false);
  private static final ActionButton SNOOZE =
      new ActionButton(
          "Snooze",
          "POST",
          "snooze",
          "duration note",
          "It stays open but silent. If it is still open afterwards, receivers are notified again.",
          "Snoozed.",
          false);
  private static final ActionButton END_SNOOZE =
      new ActionButton("End snooze", "DELETE", "snooze", "", "", "The snooze has ended.", false);

  static List<ActionButton> of(IncidentView incident, Instant now) {
    List<ActionButton> buttons = new ArrayList<>();
    if (incident.acknowledgedAt() == null) {
      buttons.add(ACKNOWLEDGE);
    }
    buttons.add(
        requireNonNullElse(incident.snoozedUntil(), now).isAfter(now) ? END_SNOOZE : SNOOZE);
    KindDescription.Acceptance accept = IncidentKinds.describe(incident.kind()).acceptance();
    if (accept != null) {
      buttons.add(
          new ActionButton(
              accept.label(), "POST", "accept", "note", accept.consequence(), accept.done(), true));
    }
    return buttons;
  }
}
