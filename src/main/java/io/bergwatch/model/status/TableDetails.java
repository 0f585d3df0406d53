package io.bergwatch.model.status;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.signal.freshness.Expectation;
import io.bergwatch.signal.freshness.rhythm.Rhythm;
import io.bergwatch.signal.schema.Schemas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What only a table's own page, and the rules, need of it.
 *
 * @param schemas null for a table with no Iceberg metadata
 * @param pendingSchemaChanges made in Delta and not yet converted
 * @param commits the latest, oldest first; so are the lists that follow
 * @param otherChanges of schema, layout and lineage, kept apart so that commits do not crowd them
 *     out
 */
public record TableDetails(
    Policy policy,
    @Nullable Schemas schemas,
    List<SchemaChange> pendingSchemaChanges,
    List<Change> commits,
    List<Change> otherChanges,
    List<Incident> resolvedIncidents,
    Habits habits) {

  /** When the table gets data, whether or not its policy says {@code max-age: auto}. */
  public Rhythm rhythm() {
    return Rhythm.learn(habits.arrivals(), policy.auto().orElse(Expectation.Auto.DEFAULT));
  }
}
