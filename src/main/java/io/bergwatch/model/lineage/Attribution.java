package io.bergwatch.model.lineage;

import io.bergwatch.model.incident.Cause;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Impact;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.policy.Severity;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What lineage adds to one finding of a table.
 *
 * @param note follows the finding's summary; empty if there is nothing to say
 * @param waiting whether the table's page is held back, because the root's stands for it
 * @param releaseAt when it stops waiting, if the root no longer has an incident that stands for it
 */
@RecordBuilder
public record Attribution(
    IncidentKind kind,
    String note,
    @Nullable Cause causedBy,
    boolean waiting,
    @Nullable Instant releaseAt,
    @Nullable Impact impact,
    @Nullable Starvation starvation)
    implements AttributionBuilder.With {
  /**
   * Other tables are stale because this one has no new data. Its incident must reach someone in
   * place of theirs.
   *
   * @param lastLoad this table's. A later one ends the starvation.
   * @param since the first deadline that they missed
   * @param severity the least that the incident must have
   * @param receivers those that it must reach besides its own
   */
  public record Starvation(
      Instant lastLoad, Instant since, Severity severity, List<String> receivers) {}

  /**
   * The kinds of finding that can starve other tables. A table with several is a root by the first.
   */
  public static final List<IncidentKind> STARVING_KINDS =
      List.of(IncidentKind.DROPPED, IncidentKind.UNIFORM_LAG, IncidentKind.STALE);

  /** An incident waits this long for its attribution, and a stale table for its root's incident. */
  public static final Duration MAX_WAIT = Duration.ofMinutes(2);

  public static boolean appliesTo(IncidentKind kind) {
    return STARVING_KINDS.contains(kind) || kind.equals(IncidentKind.SCHEMA_DRIFT);
  }

  public static Attribution empty(IncidentKind kind) {
    return new Attribution(kind, "", null, false, null, null, null);
  }

  /** The finding's summary with the note. */
  public String summaryOf(Finding finding) {
    return note.isEmpty() ? finding.summary() : finding.summary() + ". " + note;
  }
}
