package io.bergwatch.query.lineage;

import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.freshness.ClockReading;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.FreshnessClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How data has come to one table, as far as that explains why another has none.
 *
 * @param lastLoad no rows were added after this
 * @param exact whether some were added then
 * @param allowance how long its rule lets it go without data
 * @param stoppedSince when it became stale, lagging or dropped by its own rules; null if it is none
 *     of these
 */
record Flow(
    TableStatus status,
    Instant lastLoad,
    boolean exact,
    Duration allowance,
    @Nullable Instant stoppedSince) {
  /** For a table with no freshness rule. */
  private static final Duration DEFAULT_ALLOWANCE = Duration.ofDays(1);

  /** Empty if the table has not been read, or cannot be and was healthy until then. */
  static Optional<Flow> of(TableStatus status, Instant now) {
    Freshness freshness = status.measurement(Freshness.KEY);
    if (freshness == null) {
      return Optional.empty();
    }
    Instant deadline = freshness.deadline();
    // A deadline counts before the read that proves it missed, so the order of polls makes no
    // difference.
    Instant stoppedSince =
        Optional.ofNullable(status.droppedAt())
            .or(() -> status.finding(IncidentKind.UNIFORM_LAG).map(Finding::since))
            .or(() -> missedDeadline(status).map(Finding::since))
            .or(
                () ->
                    Optional.ofNullable(deadline)
                        .filter(time -> now.isAfter(time) && status.failure() == null))
            .orElse(null);
    if (stoppedSince == null && status.failure() != null) {
      return Optional.empty();
    }
    ClockReading load = freshness.reading(FreshnessClock.LOAD);
    Duration allowance =
        deadline == null
            ? DEFAULT_ALLOWANCE
            : Duration.between(freshness.data().countsFrom(), deadline).abs();
    return Optional.of(
        new Flow(
            status,
            load.countsFrom(),
            load.claimed().bound() != LastChange.Bound.AT_MOST,
            allowance,
            stoppedSince));
  }

  /** Its {@code stale} finding, unless that is only for starving others, or the table is gone. */
  static Optional<Finding> missedDeadline(TableStatus status) {
    return status
        .finding(IncidentKind.STALE)
        .filter(
            finding ->
                status.droppedAt() == null
                    && !(finding.evidence() instanceof Evidence.StarvedTables));
  }

  TableName table() {
    return status.table();
  }

  boolean isDropped() {
    return status.droppedAt() != null;
  }

  /** The kind of the incident that it has as a root. */
  IncidentKind rootKind() {
    if (isDropped()) {
      return IncidentKind.DROPPED;
    }
    return status.finding(IncidentKind.UNIFORM_LAG).isPresent()
        ? IncidentKind.UNIFORM_LAG
        : IncidentKind.STALE;
  }

  /**
   * Whether this input has left the reader nothing to load: it has no newer rows, or was gone
   * before those were due.
   */
  boolean hasNothingFor(Flow reader) {
    Instant droppedAt = status.droppedAt();
    return (reader.exact && !lastLoad.isAfter(reader.lastLoad))
        || (droppedAt != null
            && (reader.stoppedSince == null || !droppedAt.isAfter(reader.stoppedSince)));
  }

  /**
   * A table that went on loading for a whole allowance after that time does not wait for what
   * stopped then.
   */
  boolean keptLoadingAfter(Instant time) {
    return lastLoad.isAfter(time.plus(allowance));
  }
}
