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

/** Turns the history that a read found into changes, and moves the schemas and the cursor. */
final class ChangeRecorder {
  private static final int MOST_PENDING_CHANGES = 200;

  private ChangeRecorder() {}

  static void record(TableStateBuilder table, Observation observation) {
    boolean backfill = table.facts == null;
    for (HistoryEntry entry : observation.history()) {
      if (entry instanceof SchemaVersion version) {
        takeSchema(table, version, backfill);
      } else {
        table.publish((Change) entry, backfill);
      }
      if (entry instanceof Change.Recreation && table.schemas != null) {
        table.schemas = table.schemas.retired();
      }
    }
    table.facts = observation.facts();
    table.pendingSchemaChanges =
        table.schemas == null || observation.deltaSchema() == null
            ? List.of()
            : table.schemas.stepTo(observation.deltaSchema(), table.policy.drift()).stream()
                .limit(MOST_PENDING_CHANGES)
                .toList();
  }

  /** What happened before the table was watched is listed, but counts as accepted. */
  private static void takeSchema(TableStateBuilder table, SchemaVersion version, boolean backfill) {
    Schemas before = table.schemas;
    DriftRule rule = table.policy.drift();
    table.schemas =
        before == null || backfill
            ? Schemas.accepting(version.schema())
            : before.advance(version.schema(), rule);
    if (before == null) {
      return;
    }
    for (SchemaChange change : before.stepTo(version.schema(), rule)) {
      table.publish(
          new Change.FieldChange(version.at(), change, DriftMessages.describe(change)), backfill);
      if (!backfill) {
        table.schemaChanges.merge(change.kind(), 1L, Long::sum);
      }
    }
  }
}
