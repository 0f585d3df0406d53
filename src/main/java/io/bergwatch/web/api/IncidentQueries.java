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
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

@Singleton
public record IncidentQueries(
    StatusLookup lookup, Notifier notifier, ConfigurationSource configuration, Clock clock) {
  public static final List<String> PARAMETERS =
      Stream.concat(
              NameFilter.PARAMETERS.stream(),
              Stream.of("status", "kind", "severity", "table", "id", "causedBy", "limit", "after"))
          .toList();

  /** Greater than any time in milliseconds, so that one rank can sort by group and then by time. */
  private static final long RANK_STEP = 1L << 48;

  private enum StatusFilter {
    OPEN,
    RESOLVED,
    ALL
  }

  public IncidentList list(Parameters parameters) {
    NameFilter filter = new NameFilter(parameters);
    StatusFilter wanted = parameters.choice("status", StatusFilter.class).orElse(StatusFilter.OPEN);
    Optional<IncidentKind> kind = parameters.choice("kind", IncidentKinds.ALL, IncidentKind::code);
    Optional<Severity> severity = parameters.choice("severity", Severity.class);
    Paging<Incident> paging = new Paging<>(parameters);
    Facets.Collector facets = new Facets.Collector();
    for (Incident incident : lookup.incidents()) {
      facets.add(incident.catalog(), incident.table(), incident.team());
      String subject = incident.subject();
      if (wanted != (incident.resolvedAt() == null ? StatusFilter.RESOLVED : StatusFilter.OPEN)
          && kind.map(incident.kind()::equals).orElse(true)
          && severity.map(incident.severity()::equals).orElse(true)
          && parameters.matches("id", incident.id())
          && parameters.matches(
              "causedBy",
              incident.causedBy() == null ? "none" : incident.causedBy().table().toString())
          && (parameters.matches("table", incident.table() == null ? null : subject)
              || parameters.matches("table", Objects.toString(incident.openedAs(), null)))
          && filter.matches(subject, incident.catalog(), incident.table(), incident.team())) {
        paging.add(rank(incident), incident.id(), incident);
      }
    }
    return new IncidentList(
        report(paging.items()), paging.next(), paging.previous(), paging.total(), facets.facets());
  }

  IncidentReport report(Incident incident) {
    String base = requireNonNullElse(configuration.current().externalUrl(), "");
    return new IncidentReport(
        IncidentView.of(incident, base),
        notifier.deliveries(incident, lookup.lastStepOf(incident)),
        lookup.snoozesOf(incident, clock.instant()));
  }

  /** Sorted in the same order as {@link #list}. */
  List<IncidentReport> report(Stream<Incident> incidents) {
    return incidents
        .sorted(comparingLong(IncidentQueries::rank).thenComparing(Incident::id))
        .map(this::report)
        .toList();
  }

  /**
   * Open before resolved, roots of stale tables first and those tables last, then the more severe,
   * then the newer.
   */
  private static long rank(Incident incident) {
    if (incident.resolvedAt() != null) {
      return RANK_STEP - incident.resolvedAt().toEpochMilli();
    }
    long severity = incident.severity().compareTo(Severity.INFO);
    boolean root = incident.impact() != null && incident.impact().staleTables() > 0;
    long group =
        incident.causedBy() != null
            ? RANK_STEP / (2 + severity)
            : -(severity + (root ? Severity.values().length : 0)) * RANK_STEP;
    return group - incident.openedAt().toEpochMilli();
  }
}
