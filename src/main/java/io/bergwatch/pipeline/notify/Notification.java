package io.bergwatch.pipeline.notify;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Some incidents in plain words, the worst first. Nothing here is escaped or shortened yet.
 *
 * @param turn what has happened to all of them
 */
record Notification(NotificationReason turn, List<Incident> incidents) {
  private static final Comparator<Incident> WORST_FIRST =
      comparing(Incident::severity)
          .reversed()
          .thenComparing(incident -> incident.table() != null)
          .thenComparing(Incident::since)
          .thenComparing(Incident::subject);

  Notification {
    incidents = incidents.stream().sorted(WORST_FIRST).toList();
  }

  Incident worst() {
    return incidents.get(0);
  }

  /** {@code Opened: 500 stale tables in lake.sales}. */
  String title() {
    return turn.label() + ": " + subject();
  }

  /** {@code 500 stale tables in lake.sales}, or {@code lake.sales.orders (stale)}. */
  String subject() {
    if (incidents.size() == 1) {
      return worst().subject() + " (" + kind(worst()) + ")";
    }
    String what =
        GroupingKey.KIND.sharedBy(incidents).isEmpty()
            ? Text.count(incidents.size(), "incident")
            : String.format(
                Locale.ROOT,
                "%,d %s",
                incidents.size(),
                IncidentKinds.describe(worst().kind()).plural());
    return what
        + GroupingKey.NAMESPACE
            .sharedBy(incidents)
            .or(() -> GroupingKey.CATALOG.sharedBy(incidents))
            .map(place -> " in " + place)
            .orElse("");
  }

  private static String kind(Incident incident) {
    return incident.kind().code().replace("uniform", "UniForm").replace('_', ' ');
  }

  /** {@code critical, stale, team finance, last written by Spark}. */
  static String circumstances(Incident incident) {
    return Stream.of(
            Optional.of(Text.code(incident.severity())),
            Optional.of(kind(incident)),
            Optional.ofNullable(incident.team()).map(team -> "team " + team),
            Optional.ofNullable(incident.engine()).map(engine -> "last written by " + engine))
        .flatMap(Optional::stream)
        .collect(joining(", "));
  }

  /** What there is to say about one of the incidents, after its name. */
  String detail(Incident incident) {
    String note =
        incident.actions().stream()
            .reduce((earlier, later) -> later)
            .map(Action::note)
            .filter(text -> !text.isBlank())
            .map(text -> " (“" + text + "”)")
            .orElse("");
    if (incident.resolvedAt() != null) {
      Duration open = Duration.between(incident.openedAt(), incident.resolvedAt()).abs();
      Incident.Resolution why =
          requireNonNullElse(incident.resolution(), Incident.Resolution.RECOVERED);
      String ending = why.words() + (why.equals(Incident.Resolution.ACCEPTED) ? note : "");
      return ending + " after " + Text.span(open) + ". It was: " + incident.summary();
    }
    if (incident.snoozedUntil() != null) {
      return "snoozed until "
          + Text.time(incident.snoozedUntil())
          + note
          + ": "
          + incident.summary();
    }
    return incident.acknowledgedAt() == null
        ? incident.summary()
        : "acknowledged" + note + ": " + incident.summary();
  }
}
