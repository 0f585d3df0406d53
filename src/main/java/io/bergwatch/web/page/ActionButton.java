package io.bergwatch.web.page;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.IncidentView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * A button beside an open incident, and the call of the API that it makes.
 *
 * @param fields what its dialog asks for; with none, it has no dialog
 * @param primary whether it ends the incident, and so counts only for the incident as it was shown
 */
public record ActionButton(
    String label,
    String method,
    String route,
    String fields,
    String consequence,
    String done,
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
          "It stays open and quiet. If it is still true afterwards, its receivers hear of it again.",
          "Snoozed.",
          false);
  private static final ActionButton END_SNOOZE =
      new ActionButton("End snooze", "DELETE", "snooze", "", "", "The snooze has ended.", false);
  private static final ActionButton ACCEPT_SCHEMA =
      new ActionButton(
          "Accept schema",
          "POST",
          "accept",
          "note",
          "The current schema becomes the baseline, and the incident resolves. Do this once the table's readers cope with it.",
          "The schema is accepted, and the incident resolved.",
          true);
  private static final ActionButton ACCEPT_DROP =
      new ActionButton(
          "Accept drop",
          "POST",
          "accept",
          "note",
          "bergwatch forgets the table, and the incident resolves.",
          "The drop is accepted, and the table forgotten.",
          true);
  private static final ActionButton ACCEPT_VOLUME =
      new ActionButton(
          "Accept volume",
          "POST",
          "accept",
          "note",
          "This change in the number of rows counts as intended, and the incident resolves.",
          "The volume is accepted, and the incident resolved.",
          true);

  static List<ActionButton> of(IncidentView incident, Instant now) {
    List<ActionButton> offers = new ArrayList<>();
    if (incident.acknowledgedAt() == null) {
      offers.add(ACKNOWLEDGE);
    }
    offers.add(requireNonNullElse(incident.snoozedUntil(), now).isAfter(now) ? END_SNOOZE : SNOOZE);
    switch (incident.kind()) {
      case SCHEMA_DRIFT -> offers.add(ACCEPT_SCHEMA);
      case DROPPED -> offers.add(ACCEPT_DROP);
      case VOLUME -> offers.add(ACCEPT_VOLUME);
      default -> {}
    }
    return offers;
  }
}
