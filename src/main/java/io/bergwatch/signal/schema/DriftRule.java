package io.bergwatch.signal.schema;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.Key;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.SchemaChange;
import java.util.List;

/**
 * Which schema changes open an incident.
 *
 * @param breaking kinds that are breaking whatever the default, in order; so is {@code harmless}
 * @param ignore paths of columns, in which {@code *} is any text; no change to one of them, or
 *     below it, is breaking
 */
public record DriftRule(
    boolean enabled,
    List<SchemaChange.Kind> breaking,
    List<SchemaChange.Kind> harmless,
    List<String> ignore) {

  public static final DriftRule DEFAULT = new DriftRule(true, List.of(), List.of(), List.of());

  public static final Key<DriftRule> KEY = new Key<>("drift", DriftRule.class);

  public static DriftRule of(Policy policy) {
    return requireNonNullElse(policy.rule(KEY), DEFAULT);
  }
}
