package io.bergwatch.cli.scan;

import static java.util.Objects.requireNonNull;

import io.bergwatch.config.TableRules;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.freshness.FreshnessRule;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.source.history.Pointer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table, as a {@link CatalogScan} found it.
 *
 * @param pointer its current metadata, according to the catalog; null if the catalog did not answer
 * @param manifests null unless the scope asks about them, and the table could be read
 * @param observation null when the table could not be read; the status then says why
 * @param changes its history as the engine recorded it, oldest first
 */
public record TableResult(
    Poll poll,
    TableRules rules,
    @Nullable Pointer pointer,
    @Nullable TableManifests manifests,
    @Nullable Observation observation,
    StoredState state,
    List<Change> changes) {
  public TableName table() {
    return poll.table();
  }

  public TableStatus status() {
    return (TableStatus) state.status();
  }

  public TableDetails details() {
    return requireNonNull(state.details());
  }

  /** As the reader found it, with whole schemas. */
  public List<HistoryEntry> history() {
    return observation == null ? List.of() : observation.history();
  }

  /** What {@code max-age: auto} has learned; null under any other rule. */
  public @Nullable String learnedRhythm() {
    return observation == null || FreshnessRule.auto(poll.policy()).isEmpty()
        ? null
        : FreshnessSignal.rhythmOf(details()).describe();
  }
}
