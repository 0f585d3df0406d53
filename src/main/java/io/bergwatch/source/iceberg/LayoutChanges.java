package io.bergwatch.source.iceberg;

import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.SchemaVersion;
import io.bergwatch.model.table.TableSchema;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Finds changes to a table's schema, partition spec, sort order and format version. */
final class LayoutChanges {
  private static final int MAX_PAST_SCHEMAS = 50;

  /** The schema history according to one file, for when the older files are not read. */
  static List<HistoryEntry> upTo(MetadataFile file) {
    // The first schema of a UniForm table is the placeholder's, with other field ids.
    boolean startsWithPlaceholder = file.conversion() != null && !file.conversion().external();
    return schemasAfter(
        startsWithPlaceholder ? 0 : -1, file, isReverted(file) ? file.updatedAt() : Instant.MIN);
  }

  /**
   * The changes since the cursor.
   *
   * @param filesLost whether files in between were unreadable; all newer schemas are then listed
   */
  static List<HistoryEntry> since(IcebergFacts cursor, MetadataFile file, boolean filesLost) {
    TableLayout layout = file.layout();
    Instant at = file.updatedAt();
    List<HistoryEntry> entries = new ArrayList<>();
    if (filesLost && layout.ids().highestSchema() > cursor.ids().highestSchema()) {
      entries.addAll(schemasAfter(cursor.ids().highestSchema(), file, cursor.updatedAt()));
    } else if (!layout.schemaDigest().equals(cursor.schemaDigest())) {
      entries.add(new SchemaVersion(at, layout.schema()));
    }
    if (file.formatVersion() != cursor.formatVersion()) {
      entries.add(new Change.FormatVersionChange(at, cursor.formatVersion(), file.formatVersion()));
    }
    // Both must differ: a column rename changes only the text, and a file rewrite only the id.
    if (layout.ids().partitionSpec() != cursor.ids().partitionSpec()
        && !layout.partitionSpec().equals(cursor.partitionSpec())) {
      entries.add(
          new Change.PartitionSpecChange(at, cursor.partitionSpec(), layout.partitionSpec()));
    }
    if (layout.ids().sortOrder() != cursor.ids().sortOrder()
        && !layout.sortOrder().equals(cursor.sortOrder())) {
      entries.add(new Change.SortOrderChange(at, cursor.sortOrder(), layout.sortOrder()));
    }
    return entries;
  }

  /** In id order, ending with the current one. Each is dated by its first snapshot, if any. */
  private static List<HistoryEntry> schemasAfter(int id, MetadataFile file, Instant since) {
    TableLayout layout = file.layout();
    Map<Integer, Instant> firstUses = file.snapshots().firstUses();
    boolean reverted = isReverted(file);
    Instant at = file.snapshots().inUseSince(layout.schemaId(), since).orElse(file.updatedAt());
    Deque<HistoryEntry> schemas = new ArrayDeque<>(List.of(new SchemaVersion(at, layout.schema())));
    long text = Limits.textOf(layout.schema());
    int fields = layout.schema().columns().size();
    for (int pastId : layout.schemaIdsAfter(id)) {
      TableSchema past =
          !reverted && pastId == layout.schemaId() ? null : layout.pastSchema(pastId).orElse(null);
      if (past == null) {
        continue;
      }
      text += Limits.textOf(past);
      fields += past.columns().size();
      if (text > Limits.SCHEMA_TEXT
          || fields > Limits.FIELDS
          || schemas.size() > MAX_PAST_SCHEMAS) {
        break;
      }
      Instant used = firstUses.getOrDefault(pastId, at);
      at = used.isBefore(at) ? used : at;
      schemas.addFirst(new SchemaVersion(at, past));
    }
    return List.copyOf(schemas);
  }

  private static boolean isReverted(MetadataFile file) {
    return file.layout().schemaId() != file.layout().ids().highestSchema();
  }
}
