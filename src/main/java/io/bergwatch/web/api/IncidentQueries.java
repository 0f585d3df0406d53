package io.bergwatch.web.api;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.evidence.report.EvidenceReader;
import io.bergwatch.evidence.report.ReportQuery;
import io.bergwatch.evidence.store.EvidenceException;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.pipeline.notify.Notifier;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.web.ApiException;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Singleton
public record IncidentQueries(
    StatusLookup lookup,
    Notifier notifier,
    EvidenceReader evidence,
    ConfigurationSource configuration,
    Clock clock) {
  public static final List<String> PARAMETERS =
      Stream.concat(
              NameFilter.PARAMETERS.stream(),
              Stream.of(
                  "status",
                  "kind",
                  "severity",
                  "table",
                  "id",
                  "causedBy",
                  "since",
                  "until",
                  "limit",
                  "after"))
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
    Optional<Instant> since =
        ApiException.ifInvalid(
            () -> ReportQuery.time(parameters.values(), "since", ZoneOffset.UTC, 0));
    Optional<Instant> until =
        ApiException.ifInvalid(
            () -> ReportQuery.time(parameters.values(), "until", ZoneOffset.UTC, 1));
    boolean bySpan = since.isPresent() || until.isPresent();
    StatusFilter wanted =
        parameters
            .choice("status", StatusFilter.class)
            .orElse(bySpan ? StatusFilter.ALL : StatusFilter.OPEN);
    Optional<IncidentKind> kind = parameters.choice("kind", IncidentKinds.ALL, IncidentKind::code);
    Optional<Severity> severity = parameters.choice("severity", Severity.class);
    Paging<Incident> paging = new Paging<>(parameters);
    Facets.Collector facets = new Facets.Collector();
    Consumer<Incident> consider =
        incident -> {
          facets.add(incident.catalog(), incident.table(), incident.team());
          String subject = incident.subject();
          if (wanted != (incident.resolvedAt() == null ? StatusFilter.RESOLVED : StatusFilter.OPEN)
              && kind.map(incident.kind()::equals).orElse(true)
              && severity.map(incident.severity()::equals).orElse(true)
              && since
                  .map(
                      time ->
                          incident.resolvedAt() == null || !incident.resolvedAt().isBefore(time))
                  .orElse(true)
              && until.map(incident.openedAt()::isBefore).orElse(true)
              && parameters.matches("id", incident.id())
              && parameters.matches(
                  "causedBy",
                  incident.causedBy() == null ? "none" : incident.causedBy().table().toString())
              && (parameters.matches("table", incident.table() == null ? null : subject)
                  || parameters.matches("table", Objects.toString(incident.openedAs(), null)))
              && filter.matches(subject, incident.catalog(), incident.table(), incident.team())) {
            paging.add(rank(incident), incident.id(), incident);
          }
        };
    Collection<Incident> recent = lookup.incidents();
    recent.forEach(consider);
    Set<String> ids = recent.stream().map(Incident::id).collect(toSet());
    String id = parameters.text("id");
    if (wanted != StatusFilter.OPEN && (id == null ? bySpan : !ids.contains(id))) {
      fromEvidence(
          id,
          since.orElse(Instant.EPOCH),
          until.orElseGet(clock::instant),
          incident ->
              Optional.of(incident).filter(old -> !ids.contains(old.id())).ifPresent(consider));
    }
    return new IncidentList(
        report(paging.items()), paging.next(), paging.previous(), paging.total(), facets.facets());
  }

  /** An open or recent incident, or else an older one from the evidence. */
  IncidentReport find(String id) {
    return list(new Parameters(Map.of("id", id, "status", "all"))).incidents().stream()
        .findAny()
        .orElseGet(() -> report(lookup.incident(id)));
  }

  private void fromEvidence(
      @Nullable String id, Instant since, Instant until, Consumer<Incident> incidents) {
    try {
      evidence.resolvedIncidents(id, since, until, incidents);
    } catch (EvidenceException e) {
      throw ReportResource.unavailable(e);
    }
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
