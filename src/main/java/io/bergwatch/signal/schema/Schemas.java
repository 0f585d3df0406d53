package io.bergwatch.signal.schema;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.Key;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A table's schema, and the one that its readers are known to cope with.
 *
 * @param baseline the accepted schema; null while that is the current one
 * @param formerIds for each path that once had a field id that it does not have now, the last such
 *     id; null if there is none
 */
public record Schemas(
    TableSchema current, @Nullable TableSchema baseline, @Nullable Map<String, Integer> formerIds) {

  /** A table with no Iceberg metadata has none. */
  public static final Key<Schemas> KEY = new Key<>("schemas", Schemas.class);

  private static final int MAX_FORMER_IDS = 1_000;

  /** The schema, accepted as it is. */
  public static Schemas accepting(TableSchema schema) {
    return new Schemas(schema, null, null);
  }

  /** Moves to the next schema, and accepts it. */
  public Schemas acceptingNext(TableSchema next) {
    return new Schemas(next, null, formerIdsAt(next));
  }

  Map<String, Integer> formerIdsOrNone() {
    return requireNonNullElse(formerIds, Map.of());
  }

  private @Nullable Map<String, Integer> formerIdsAt(TableSchema next) {
    Map<String, Integer> nextIds = idsByPath(next);
    Map<String, Integer> former = new TreeMap<>(formerIdsOrNone());
    idsByPath(current)
        .forEach(
            (path, id) -> {
              if (!id.equals(nextIds.get(path))
                  && !Renumbering.isRetired(id)
                  && former.size() < MAX_FORMER_IDS) {
                former.put(path, id);
              }
            });
    former.entrySet().removeIf(each -> each.getValue().equals(nextIds.get(each.getKey())));
    return former.isEmpty() ? null : former;
  }

  static Map<String, Integer> idsByPath(TableSchema schema) {
    Map<String, Integer> ids = new HashMap<>();
    schema.paths().forEach((id, path) -> ids.merge(path, id, Math::min));
    return ids;
  }

  /** The table was recreated, so the next schema is compared by name. */
  public Schemas retired() {
    return new Schemas(
        Renumbering.retire(current), baseline == null ? null : Renumbering.retire(baseline), null);
  }

  /** The changes from the current schema to the next. */
  public List<SchemaChange> stepTo(TableSchema next, DriftRule rule) {
    return SchemaDiff.between(Renumbering.matchByName(current, next), next, rule);
  }

  /**
   * Moves to the next schema, and applies its harmless changes to the baseline. This goes on while
   * the rule is off, or turning it off and on would accept what nobody has seen.
   */
  public Schemas advance(TableSchema next, DriftRule rule) {
    Schemas moved = acceptingNext(next);
    if (rule.contract() != null && moved.breakingChanges(rule.withEnabled()).isEmpty()) {
      // What the contract allows is accepted, and so opens nothing if the contract is removed.
      return moved;
    }
    TableSchema accepted = Renumbering.matchByName(requireNonNullElse(baseline, current), next);
    List<SchemaChange> breaking = breaking(accepted, next, rule);
    if (breaking.isEmpty()) {
      return moved;
    }
    return new Schemas(next, new HarmlessMerge(accepted, next, breaking).result(), moved.formerIds);
  }

  /** Judges the baseline again, since the rule may have changed. */
  public Schemas under(DriftRule rule) {
    return baseline == null ? this : advance(current, rule);
  }

  /** What stands between the contract, or else the baseline, and the current schema. */
  public List<SchemaChange> breakingChanges(DriftRule rule) {
    if (rule.contract() != null && rule.enabled()) {
      return rule.contract().differencesTo(this, rule).stream()
          .filter(SchemaChange::breaking)
          .toList();
    }
    return baseline == null || !rule.enabled() ? List.of() : breaking(baseline, current, rule);
  }

  private static List<SchemaChange> breaking(TableSchema from, TableSchema to, DriftRule rule) {
    return SchemaDiff.between(from, to, rule).stream().filter(SchemaChange::breaking).toList();
  }
}
