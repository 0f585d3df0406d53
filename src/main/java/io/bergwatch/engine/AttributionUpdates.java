package io.bergwatch.engine;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.lineage.Attributions;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Deadlines;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Applies what lineage says of a table. That needs the statuses of other tables, so it is worked
 * out outside the engine, and arrives as an event shortly after a finding. The finding's incident
 * waits for it.
 */
final class AttributionUpdates {
  /** Stores the attributions, and opens or updates the incidents that they are about. */
  static Outcome apply(TableStateBuilder table, Event.Attributed event) {
    Attributions before = table.status.attributionsOrNone();
    table.update(
        next ->
            next.attributions(
                new Attributions(
                    event.attributions(), before.awaitedSince(), before.firstSight())));
    Map<IncidentKind, Assessment> assessments = new HashMap<>();
    table.findings.forEach(
        (kind, finding) -> {
          if (Attribution.appliesTo(kind)) {
            assessments.put(kind, new Assessment.Unhealthy(finding));
          }
        });
    Finding stale = table.findings.get(IncidentKind.STALE);
    boolean starves = starvation(table).isPresent();
    if (!starves && stale != null && stale.evidence() instanceof Evidence.StarvedTables) {
      assessments.put(IncidentKind.STALE, Assessment.SUPERSEDED);
    }
    Instant now = Collections.max(List.of(event.at(), table.status.polledAt()));
    table.applyBetweenPolls(assessments, new Deadlines(now));
    if (starves && stale == null && table.status.droppedAt() == null) {
      // Only a read can show that the table still has no new data.
      table.update(next -> next.recheckAt(table.status.polledAt()).refreshRequestedAt(now));
    }
    return table.keep();
  }

  /**
   * Calls a table stale that has missed no deadline of its own, if it has made others miss theirs.
   */
  static void findStarvation(
      TableStateBuilder table, Map<IncidentKind, Assessment> assessments, Deadlines deadlines) {
    Assessment own = assessments.get(IncidentKind.STALE);
    starvation(table)
        .filter(found -> !(own instanceof Assessment.Unhealthy) && deadlines.passed(found.since()))
        .map(
            found ->
                new Finding(
                    IncidentKind.STALE,
                    found.severity(),
                    "no new rows since "
                        + Text.time(found.lastLoad())
                        + ", which has made tables downstream miss their deadlines",
                    "Look at the job that loads it. If this pause is normal, give the tables downstream more time.",
                    new Evidence.StarvedTables(found.lastLoad(), found.since()),
                    found.since()))
        .ifPresent(
            finding -> assessments.put(IncidentKind.STALE, new Assessment.Unhealthy(finding)));
  }

  private static Optional<Attribution.Starvation> starvation(TableStateBuilder table) {
    Freshness freshness = table.status.measurement(Freshness.KEY);
    return table
        .status
        .attributionsOrNone()
        .of(IncidentKind.STALE)
        .map(Attribution::starvation)
        .filter(
            found ->
                freshness != null
                    && !freshness
                        .reading(FreshnessClock.LOAD)
                        .countsFrom()
                        .isAfter(found.lastLoad()));
  }

  /**
   * Forgets the attributions of findings that have ended, and returns the kinds whose incidents may
   * not open yet.
   *
   * @param expected whether attributions will come
   */
  static Set<IncidentKind> awaited(TableStateBuilder table, boolean expected, Deadlines deadlines) {
    Attributions before = table.status.attributionsOrNone();
    boolean starves = starvation(table).isPresent();
    List<Attribution> kept =
        before.all().stream()
            .filter(
                each ->
                    table.findings.containsKey(each.kind())
                        || (starves && each.kind().equals(IncidentKind.STALE)))
            .toList();
    Set<IncidentKind> kinds =
        table.findings.keySet().stream()
            .filter(
                kind ->
                    expected
                        && Attribution.appliesTo(kind)
                        && before.of(kind).isEmpty()
                        && table.status.incidents().ofKind(kind).isEmpty())
            .collect(toSet());
    Instant since =
        kinds.isEmpty() ? null : requireNonNullElse(before.awaitedSince(), deadlines.now());
    Attributions after = new Attributions(kept, since, since != null && table.isFirstSight());
    table.update(next -> next.attributions(after.equals(Attributions.NONE) ? null : after));
    return since == null || deadlines.passed(since.plus(Attribution.MAX_WAIT)) ? Set.of() : kinds;
  }
}
