package io.bergwatch.web.page;

import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.signal.KindDescription;
import io.bergwatch.web.api.IncidentReport;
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

  private static ActionButton endSnooze(String doneMessage) {
    return new ActionButton("End snooze", "DELETE", "snooze", "", "", doneMessage, false);
  }

  static List<ActionButton> of(IncidentReport report) {
    IncidentView incident = report.incident();
    List<ActionButton> buttons = new ArrayList<>();
    if (incident.acknowledgedAt() == null) {
      buttons.add(ACKNOWLEDGE);
    }
    if (report.snoozes().stream().allMatch(snooze -> snooze.pattern() != null)) {
      buttons.add(SNOOZE);
    } else {
      buttons.add(
          endSnooze(
              report.snoozes().size() == 1
                  ? "The snooze has ended."
                  : "Its own snooze has ended. A pattern still holds it."));
    }
    KindDescription.Acceptance accept = IncidentKinds.describe(incident.kind()).acceptance();
    if (accept != null && incident.evidence().canBeAccepted()) {
      buttons.add(
          new ActionButton(
              accept.label(), "POST", "accept", "note", accept.consequence(), accept.done(), true));
    }
    return buttons;
  }
}
