package io.bergwatch.web.api;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.pipeline.notify.Notifier;
import io.bergwatch.signal.IncidentKinds;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers questions about incidents. */
@Singleton
public final class IncidentQueries {
  public static final List<String> PARAMETERS =
      Stream.concat(
              NameFilter.PARAMETERS.stream(),
              Stream.of("status", "kind", "severity", "table", "id", "limit", "after"))
          .toList();

  /** Above any time in milliseconds, so that a rank can hold a group and a time. */
  private static final long GROUP = 1L << 48;

  private enum Wanted {
    OPEN,
    RESOLVED,
    ALL
  }

  private final StatusLookup lake;
  private final Notifier notifier;
  private final ConfigurationSource configuration;

  IncidentQueries(StatusLookup lake, Notifier notifier, ConfigurationSource configuration) {
    this.lake = lake;
    this.notifier = notifier;
    this.configuration = configuration;
  }

  public IncidentList list(Parameters parameters) {
    NameFilter selection = new NameFilter(parameters);
    Wanted wanted = parameters.choice("status", Wanted.class).orElse(Wanted.OPEN);
    Optional<IncidentKind> kind = parameters.choice("kind", IncidentKinds.ALL, IncidentKind::code);
    Optional<Severity> severity = parameters.choice("severity", Severity.class);
    Paging<Incident> paging = new Paging<>(parameters);
    Facets.Collector facets = new Facets.Collector();
    for (Incident incident : lake.incidents()) {
      facets.add(incident.catalog(), incident.table(), incident.team());
      String subject = incident.subject();
      if (wanted != (incident.resolvedAt() == null ? Wanted.RESOLVED : Wanted.OPEN)
          && kind.map(incident.kind()::equals).orElse(true)
          && severity.map(incident.severity()::equals).orElse(true)
          && parameters.allows("id", incident.id())
          && parameters.allows("table", incident.table() == null ? null : subject)
          && selection.covers(subject, incident.catalog(), incident.table(), incident.team())) {
        paging.offer(new Paging.Place(rank(incident), incident.id()), incident);
      }
    }
    return new IncidentList(report(paging.items()), paging.next(), paging.total(), facets.facets());
  }

  IncidentReport report(Incident incident) {
    return report(Stream.of(incident)).get(0);
  }

  /** In the order of a list. */
  List<IncidentReport> report(Stream<Incident> incidents) {
    String base = requireNonNullElse(configuration.current().externalUrl(), "");
    return incidents
        .sorted(comparingLong(IncidentQueries::rank).thenComparing(Incident::id))
        .map(
            incident ->
                new IncidentReport(
                    IncidentView.of(incident, base),
                    notifier.deliveries(incident, lake.offsetOf(incident))))
        .toList();
  }

  /** Open before resolved, the more severe first, and within those the newest. */
  private static long rank(Incident incident) {
    return incident.resolvedAt() == null
        ? -incident.severity().compareTo(Severity.INFO) * GROUP - incident.openedAt().toEpochMilli()
        : GROUP - incident.resolvedAt().toEpochMilli();
  }
}
