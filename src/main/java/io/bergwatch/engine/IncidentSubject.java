package io.bergwatch.engine;

import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.lineage.Attributions;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.table.TableName;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What incidents are about, and the circumstances of one read.
 *
 * @param table null for a whole catalog
 * @param firstSight whether this is the first read, so that every problem was there before
 * @param snoozedUntil the end of an operator's snooze of a pattern that matches
 * @param awaited the kinds that open no incident until their attributions have come
 */
record IncidentSubject(
    @Nullable TableName table,
    String catalog,
    Alerting alerting,
    @Nullable String engine,
    boolean firstSight,
    @Nullable Instant snoozedUntil,
    @Nullable String location,
    Attributions attributions,
    Set<IncidentKind> awaited) {
  static IncidentSubject ofCatalog(String catalog, Alerting alerting) {
    return new IncidentSubject(
        null, catalog, alerting, null, false, null, null, Attributions.NONE, Set.of());
  }

  Attribution attributionOf(IncidentKind kind) {
    return attributions.of(kind).orElseGet(() -> Attribution.empty(kind));
  }

  /** When the last of the snoozes and maintenance windows that are open at that time ends. */
  Optional<Instant> quietUntil(Instant now) {
    return Stream.concat(
            Stream.ofNullable(snoozedUntil).filter(now::isBefore),
            alerting.maintenance().stream().flatMap(window -> window.endIfOpenAt(now).stream()))
        .max(Comparator.naturalOrder());
  }
}
