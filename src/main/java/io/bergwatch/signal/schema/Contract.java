package io.bergwatch.signal.schema;

import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A pinned schema. Columns are matched by name, so that it also fits copies of a table with other
 * field ids. But a column whose name once had another field id has lost its old values.
 *
 * @param file as it is shown
 * @param acceptedIds by path, the field id of each such column whose loss was accepted
 * @param logical whether it describes the data for any system, and so may have {@link LooseType}s,
 *     leave columns out, and spell names in another letter case
 */
public record Contract(
    String file, TableSchema schema, Map<String, Integer> acceptedIds, boolean logical) {
  /** A contract says nothing of these. */
  private static final Set<SchemaChange.Kind> UNPINNED =
      Set.of(SchemaChange.Kind.DOC_CHANGED, SchemaChange.Kind.DEFAULT_CHANGED);

  /**
   * Few writers declare required columns or keys in Iceberg, so those of a logical contract cannot
   * be held against a table.
   */
  private static final Set<SchemaChange.Kind> LOGICALLY_PINNED =
      Set.of(
          SchemaChange.Kind.DROPPED,
          SchemaChange.Kind.RECREATED,
          SchemaChange.Kind.TYPE_CHANGED,
          SchemaChange.Kind.TYPE_WIDENED);

  public Contract {
    acceptedIds = new TreeMap<>(acceptedIds);
  }

  /** The contract that the table meets exactly. */
  public static Contract of(Schemas table) {
    Map<String, Integer> accepted = Schemas.idsByPath(table.current());
    accepted.keySet().retainAll(table.formerIdsOrNone().keySet());
    return new Contract("", table.current(), accepted, false);
  }

  /** From the contract to the table. */
  public List<SchemaChange> differencesTo(Schemas table, DriftRule rule) {
    Map<String, Integer> currentIds = Schemas.idsByPath(table.current());
    Map<String, Integer> lostIds = new HashMap<>(table.formerIdsOrNone());
    lostIds
        .keySet()
        .removeIf(
            path ->
                !currentIds.containsKey(path)
                    || currentIds.get(path).equals(acceptedIds.get(path)));
    return between(
            Renumbering.retireExcept(fittedTo(table.current()), lostIds), table.current(), rule)
        .stream()
        .filter(change -> !logical || LOGICALLY_PINNED.contains(change.kind()))
        .toList();
  }

  /** From this contract to one that is proposed in its place. */
  public List<SchemaChange> differencesTo(Contract proposed, DriftRule rule) {
    TableSchema next = proposed.fittedTo(schema);
    List<SchemaChange> changes = between(Renumbering.retire(fittedTo(next)), next, rule);
    return logical == proposed.logical
        ? changes
        : changes.stream().filter(change -> LOGICALLY_PINNED.contains(change.kind())).toList();
  }

  private static List<SchemaChange> between(TableSchema before, TableSchema after, DriftRule rule) {
    return Schemas.accepting(before).stepTo(after, rule).stream()
        .filter(change -> !UNPINNED.contains(change.kind()))
        .toList();
  }

  /**
   * The pinned schema, with the other's spelling of each name, and its type wherever that is
   * allowed.
   */
  private TableSchema fittedTo(TableSchema other) {
    if (!logical) {
      return schema;
    }
    Map<Integer, String> otherPaths = other.paths();
    Map<String, Column> byPath = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    other.columns().forEach(column -> byPath.putIfAbsent(otherPaths.get(column.id()), column));
    Map<Integer, String> paths = schema.paths();
    return new TableSchema(
        schema.columns().stream()
            .map(
                pinned -> {
                  Column found = byPath.get(paths.get(pinned.id()));
                  return found == null
                      ? pinned
                      : pinned
                          .withName(found.name())
                          .withType(
                              LooseType.allows(pinned.type(), found.type())
                                  ? found.type()
                                  : pinned.type());
                })
            .toList());
  }
}
