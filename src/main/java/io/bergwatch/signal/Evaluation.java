package io.bergwatch.signal;

import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.VisibleActivity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a signal may know about the table and the read.
 *
 * @param seenAt when the read ended: nothing in it can be newer
 * @param commits the latest, oldest first, with those of this read; so is {@code otherChanges}
 * @param previous the table's status before this read
 * @param assessments of the signals that are registered before this one
 * @param details with the states of all signals, as far as they have been updated
 */
public record Evaluation(
    Policy policy,
    TableFacts facts,
    Deadlines deadlines,
    Instant seenAt,
    List<Change> commits,
    List<Change> otherChanges,
    TableStatus previous,
    Map<IncidentKind, Assessment> assessments,
    Supplier<TableDetails> details) {

  /** What the manifests say, unless they are still being read. See {@link ManifestView}. */
  public Optional<ManifestView> manifests() {
    return ManifestView.of(details.get(), facts, deadlines);
  }

  /** Whether the history of this read is from before the table was watched. */
  public boolean firstSight() {
    return previous.facts() == null;
  }

  /** The freshness clocks as Iceberg readers see them; empty when no side could be read. */
  public Optional<Activity> activity() {
    return VisibleActivity.of(facts, Signals.scopeOf(policy));
  }

  /** See {@link Deadlines#passed}. */
  public boolean passed(Instant time) {
    return deadlines.passed(time);
  }

  /** The rule's severity, unless the rule turns a warning critical some time after the deadline. */
  public Severity severity(Instant deadline, @Nullable Duration criticalAfter) {
    if (criticalAfter == null) {
      return policy.alerting().severity();
    }
    return passed(deadline.plus(criticalAfter)) ? Severity.CRITICAL : Severity.WARNING;
  }

  /** One commit from a clock that is years ahead would otherwise hide all that follow it. */
  public Instant timeOf(HistoryEntry entry) {
    return entry.at().isAfter(seenAt) ? seenAt : entry.at();
  }

  /** The Delta log, if the table's rows come from there; see {@link VisibleActivity}. */
  public DeltaFacts.@Nullable Log sourceLog() {
    return VisibleActivity.followsDelta(facts, Signals.scopeOf(policy)) ? facts.deltaLog() : null;
  }
}
