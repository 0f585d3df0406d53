package io.bergwatch.signal.schema;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.Key;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's schema, and the one that its readers are known to cope with.
 *
 * @param baseline the accepted schema; null while that is the current one
 */
public record Schemas(TableSchema current, @Nullable TableSchema baseline) {

  /** A table with no Iceberg metadata has none. */
  public static final Key<Schemas> KEY = new Key<>("schemas", Schemas.class);

  /** The schema, accepted as it is. */
  public static Schemas accepting(TableSchema schema) {
    return new Schemas(schema, null);
  }

  /** The table was recreated, so the next schema is compared by name. */
  public Schemas retired() {
    return new Schemas(
        Renumbering.retire(current), baseline == null ? null : Renumbering.retire(baseline));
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
    TableSchema accepted = Renumbering.matchByName(requireNonNullElse(baseline, current), next);
    List<SchemaChange> breaking = breaking(accepted, next, rule);
    if (breaking.isEmpty()) {
      return accepting(next);
    }
    return new Schemas(next, new HarmlessMerge(accepted, next, breaking).result());
  }

  /** Judges the baseline again, since the rule may have changed. */
  public Schemas under(DriftRule rule) {
    return baseline == null ? this : advance(current, rule);
  }

  /** What stands between the baseline and the current schema. */
  public List<SchemaChange> breakingChanges(DriftRule rule) {
    return baseline == null || !rule.enabled() ? List.of() : breaking(baseline, current, rule);
  }

  private static List<SchemaChange> breaking(TableSchema from, TableSchema to, DriftRule rule) {
    return SchemaDiff.between(from, to, rule).stream().filter(SchemaChange::breaking).toList();
  }
}
