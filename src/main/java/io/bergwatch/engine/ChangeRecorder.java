package io.bergwatch.engine;

import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.SchemaVersion;
import io.bergwatch.signal.schema.DriftMessages;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.schema.Schemas;
import java.util.List;

/** Turns the history that a read found into records for the changes topic, and moves the cursor. */
final class ChangeRecorder {
  private static final int MAX_PENDING_CHANGES = 200;

  static void record(TableStateBuilder table, Observation observation) {
    DriftRule rule = DriftRule.of(table.policy());
    Schemas schemas = table.details.state(Schemas.KEY);
    for (HistoryEntry entry : observation.history()) {
      if (entry instanceof SchemaVersion version) {
        if (schemas != null) {
          schemas.stepTo(version.schema(), rule).forEach(each -> record(table, version, each));
        }
        schemas = Schemas.accepting(version.schema());
      } else {
        table.publish((Change) entry);
      }
      if (entry instanceof Change.Recreation && schemas != null) {
        schemas = schemas.retired();
      }
    }
    table.update(next -> next.facts(observation.facts()));
    List<SchemaChange> pending =
        schemas == null || observation.deltaSchema() == null
            ? List.of()
            : schemas.stepTo(observation.deltaSchema(), rule).stream()
                .limit(MAX_PENDING_CHANGES)
                .toList();
    table.details = table.details.withPendingSchemaChanges(pending);
  }

  private static void record(TableStateBuilder table, SchemaVersion version, SchemaChange change) {
    table.publish(new Change.FieldChange(version.at(), change, DriftMessages.describe(change)));
    if (table.before.facts() != null) {
      table.schemaChanges.merge(change.kind(), 1L, Long::sum);
    }
  }
}
