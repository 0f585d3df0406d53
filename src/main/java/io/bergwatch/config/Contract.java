package io.bergwatch.config;

import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.SchemaVersion;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.signal.schema.Renumbering;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A pinned schema. Columns are matched by name, so that it also fits copies of a table with other
 * field ids. But a column whose name once had another field id has lost its old values.
 *
 * @param acceptedIds by path, the field id of each such column whose loss was accepted
 */
public record Contract(TableSchema schema, Map<String, Integer> acceptedIds) {

  /** The contract that a table with this history meets exactly. */
  public static Contract of(TableSchema current, List<HistoryEntry> history) {
    Map<String, Integer> accepted = idsByPath(current);
    accepted.keySet().retainAll(formerIds(current, history).keySet());
    return new Contract(current, accepted);
  }

  /** The pinned schema, with the field ids that its columns had in a table with this history. */
  public TableSchema expectedOf(TableSchema current, List<HistoryEntry> history) {
    Map<String, Integer> ids = formerIds(current, history);
    Map<String, Integer> currentIds = idsByPath(current);
    ids.keySet().removeIf(path -> currentIds.getOrDefault(path, -1).equals(acceptedIds.get(path)));
    return Renumbering.retireExcept(schema, ids);
  }

  /** For each path that once had another id than now, the last such id. */
  private static Map<String, Integer> formerIds(TableSchema current, List<HistoryEntry> history) {
    Map<String, Integer> currentIds = idsByPath(current);
    Map<String, Integer> former = new HashMap<>();
    for (HistoryEntry entry : history) {
      if (entry instanceof SchemaVersion version) {
        idsByPath(version.schema())
            .forEach(
                (path, id) -> {
                  if (!id.equals(currentIds.getOrDefault(path, id))) {
                    former.put(path, id);
                  }
                });
      }
    }
    return former;
  }

  private static Map<String, Integer> idsByPath(TableSchema schema) {
    Map<String, Integer> ids = new HashMap<>();
    schema.paths().forEach((id, path) -> ids.merge(path, id, Math::min));
    return ids;
  }
}
