package io.bergwatch.engine;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Outage;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.CatalogStatus.Shard;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.table.Problem;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Applies an event to a catalog, whose trouble is one incident however many tables it has. */
final class CatalogMonitor {
  private CatalogMonitor() {}

  static Outcome hear(@Nullable CatalogStatus before, Event.Heartbeat heartbeat) {
    Instant now = heartbeat.at();
    OpenIncidents incidents = before == null ? OpenIncidents.NONE : before.incidents();
    List<Shard> shards = merge(before == null ? List.of() : before.shards(), heartbeat);
    boolean overdue = shards.stream().anyMatch(shard -> shard.tables() > 0 && shard.overdueAt(now));
    boolean down = shards.stream().anyMatch(shard -> shard.outage() != null);
    // Polls fall behind in an outage, so they get a grace period of their own when it ends.
    Instant overdueSince =
        overdue && !down
            ? requireNonNullElse(before == null ? null : before.overdueSince(), now)
            : null;
    CatalogStatus status =
        new CatalogStatus(
            heartbeat.catalog(),
            heartbeat.catalogType(),
            now,
            shards,
            heartbeat.incompleteListing(),
            overdueSince,
            incidents);

    Findings findings = new Findings(now);
    findOutage(status, heartbeat.grace(), findings);
    if (!overdue) {
      findings.put(IncidentKind.UNOBSERVED, Finding.RECOVERED);
    } else if (overdueSince != null && findings.passed(overdueSince.plus(heartbeat.grace()))) {
      findings.put(IncidentKind.UNOBSERVED, unobserved(status.overdueTables(now), overdueSince));
    }
    IncidentSubject subject =
        new IncidentSubject(null, heartbeat.catalog(), heartbeat.alerting(), null, false, null);
    return keep(status, IncidentLifeCycle.apply(incidents, subject, findings));
  }

  static Optional<Outcome> apply(CatalogStatus status, Event event) {
    if (event instanceof Event.Command command) {
      return Monitor.target(status.incidents(), command)
          .map(
              incident ->
                  keep(
                      status,
                      IncidentLifeCycle.act(status.incidents(), incident, command.action())));
    }
    IncidentSubject subject =
        new IncidentSubject(null, status.catalog(), Alerting.DEFAULT, null, false, null);
    Findings findings = Findings.all(((Event.Unwatched) event).at(), Finding.UNWATCHED);
    return Optional.of(
        new Outcome(
            null,
            List.of(),
            IncidentLifeCycle.apply(status.incidents(), subject, findings).transitions()));
  }

  /** A shard's progress never goes back, and its outage keeps its start when it changes hands. */
  private static List<Shard> merge(List<Shard> known, Event.Heartbeat heartbeat) {
    Map<Integer, Shard> shards = new TreeMap<>();
    known.forEach(shard -> shards.put(shard.number(), shard));
    for (Progress progress : heartbeat.shards()) {
      Shard was = shards.get(progress.shard());
      Instant through =
          was != null && was.onTimeThrough().isAfter(progress.onTimeThrough())
              ? was.onTimeThrough()
              : progress.onTimeThrough();
      Outage earlier = was == null ? null : was.outage();
      Outage outage = heartbeat.outage();
      if (outage != null && earlier != null && earlier.since().isBefore(outage.since())) {
        outage = new Outage(outage.problem(), earlier.since());
      }
      shards.put(progress.shard(), new Shard(progress.shard(), progress.tables(), through, outage));
    }
    return List.copyOf(shards.values());
  }

  private static void findOutage(CatalogStatus status, Duration grace, Findings findings) {
    Outage outage = status.outage().orElse(null);
    if (outage == null) {
      findings.put(IncidentKind.CATALOG_UNREACHABLE, Finding.RECOVERED);
    } else if (findings.passed(outage.since().plus(grace))) {
      Problem problem = outage.problem();
      int tables =
          status.shards().stream()
              .filter(shard -> shard.outage() != null)
              .mapToInt(Shard::tables)
              .sum();
      findings.put(
          IncidentKind.CATALOG_UNREACHABLE,
          new Finding.Present(
              Severity.CRITICAL,
              "the catalog, with "
                  + Text.count(tables, "table")
                  + ", has been failing since "
                  + Text.time(outage.since())
                  + ": "
                  + problem.message(),
              new Evidence.FailedReads(problem.code(), problem.message(), tables),
              outage.since()));
    }
  }

  private static Finding unobserved(int tables, Instant since) {
    return new Finding.Present(
        Severity.CRITICAL,
        "polls of up to "
            + Text.count(tables, "table")
            + " have been overdue since "
            + Text.time(since)
            + ". Check that every replica runs, and that requests-per-second and concurrency allow for the poll interval",
        new Evidence.OverduePolls(tables),
        since);
  }

  private static Outcome keep(CatalogStatus status, IncidentLifeCycle.Result result) {
    CatalogStatus next =
        new CatalogStatus(
            status.catalog(),
            status.catalogType(),
            status.heardAt(),
            status.shards(),
            status.incompleteListing(),
            status.overdueSince(),
            result.incidents());
    return new Outcome(new StoredState(next, null), List.of(), result.transitions());
  }
}
