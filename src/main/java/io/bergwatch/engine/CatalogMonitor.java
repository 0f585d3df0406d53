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
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Deadlines;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Applies an event to a catalog, whose outage is one incident however many tables it has. */
final class CatalogMonitor {
  static Outcome heartbeat(@Nullable CatalogStatus before, Event.Heartbeat heartbeat) {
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
            incidents,
            requireNonNullElse(before == null ? null : before.watchedSince(), now),
            heartbeat.listing(),
            heartbeat.blindSpots());

    Map<IncidentKind, Assessment> assessments = new HashMap<>();
    if (!down) {
      assessments.put(IncidentKind.CATALOG_UNREACHABLE, Assessment.HEALTHY);
    } else if (shards.stream()
        .map(Shard::outage)
        .anyMatch(
            outage -> outage != null && outage.observedFor().compareTo(heartbeat.grace()) >= 0)) {
      assessments.put(IncidentKind.CATALOG_UNREACHABLE, unreachable(status));
    }
    if (!overdue) {
      assessments.put(IncidentKind.UNOBSERVED, Assessment.HEALTHY);
    } else if (overdueSince != null && now.isAfter(overdueSince.plus(heartbeat.grace()))) {
      assessments.put(IncidentKind.UNOBSERVED, unobserved(status.overdueTables(now), overdueSince));
    }
    IncidentSubject subject = IncidentSubject.ofCatalog(heartbeat.catalog(), heartbeat.alerting());
    return keep(
        status, IncidentLifeCycle.apply(incidents, subject, assessments, new Deadlines(now)));
  }

  static Optional<Outcome> apply(CatalogStatus status, Event event) {
    if (event instanceof Event.Command command) {
      return Monitor.target(status.incidents(), command)
          .map(
              incident ->
                  keep(
                      status,
                      IncidentLifeCycle.act(
                          status.incidents(), incident, command.action(), Alerting.DEFAULT)));
    }
    IncidentSubject subject = IncidentSubject.ofCatalog(status.catalog(), Alerting.DEFAULT);
    Map<IncidentKind, Assessment> endings = new HashMap<>();
    status.incidents().open().forEach(each -> endings.put(each.kind(), Assessment.NOT_WATCHED));
    Deadlines deadlines = new Deadlines(((Event.Unwatched) event).at());
    IncidentLifeCycle.Result result =
        IncidentLifeCycle.apply(status.incidents(), subject, endings, deadlines);
    return Optional.of(new Outcome(null, List.of(), result.transitions(), List.of()));
  }

  /** When a shard moves to another replica, it keeps its progress and the start of its outage. */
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
        outage =
            new Outage(outage.problem(), earlier.since(), outage.observedFor(), outage.total());
      }
      shards.put(
          progress.shard(),
          new Shard(progress.shard(), progress.tables(), through, outage, progress.unread()));
    }
    return List.copyOf(shards.values());
  }

  private static Assessment unreachable(CatalogStatus status) {
    Outage outage = status.outage().orElseThrow();
    Problem problem = outage.problem();
    int tables =
        status.shards().stream()
            .filter(shard -> shard.outage() != null)
            .mapToInt(Shard::tables)
            .sum();
    return critical(
        IncidentKind.CATALOG_UNREACHABLE,
        "the catalog, with %s, has been failing since %s: %s"
            .formatted(Text.count(tables, "table"), Text.time(outage.since()), problem.message()),
        new Evidence.FailedReads(problem.code(), problem.message(), tables),
        outage.since());
  }

  private static Assessment unobserved(int tables, Instant since) {
    return critical(
        IncidentKind.UNOBSERVED,
        "polls of up to %s have been overdue since %s. Check that every replica runs, and that requests-per-second and concurrency allow for the poll interval"
            .formatted(Text.count(tables, "table"), Text.time(since)),
        new Evidence.OverduePolls(tables),
        since);
  }

  private static Assessment critical(
      IncidentKind kind, String summary, Evidence evidence, Instant since) {
    return new Assessment.Unhealthy(
        new Finding(kind, Severity.CRITICAL, summary, null, evidence, since));
  }

  private static Outcome keep(CatalogStatus status, IncidentLifeCycle.Result result) {
    CatalogStatus next = status.withIncidents(result.incidents());
    return new Outcome(new StoredState(next, null), List.of(), result.transitions(), List.of());
  }
}
