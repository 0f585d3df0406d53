package io.bergwatch.signal.schema;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.bergwatch.model.Key;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.SchemaChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which schema changes open an incident.
 *
 * @param breaking kinds that are breaking whatever the default, in order; so is {@code harmless}
 * @param ignore paths of columns, in which {@code *} is any text; no change to one of them, or
 *     below it, is breaking
 * @param contract takes the place of the accepted schema. It is left out when null, so that a
 *     policy's digest stays as in the first release.
 */
public record DriftRule(
    boolean enabled,
    List<SchemaChange.Kind> breaking,
    List<SchemaChange.Kind> harmless,
    List<String> ignore,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Contract contract) {
  public DriftRule(
      boolean enabled,
      List<SchemaChange.Kind> breaking,
      List<SchemaChange.Kind> harmless,
      List<String> ignore) {
    this(enabled, breaking, harmless, ignore, null);
  }

  public DriftRule withContract(Contract pinned) {
    return new DriftRule(enabled, breaking, harmless, ignore, pinned);
  }

  DriftRule withEnabled() {
    return new DriftRule(true, breaking, harmless, ignore, contract);
  }

  public static final DriftRule DEFAULT = new DriftRule(true, List.of(), List.of(), List.of());

  public static final Key<DriftRule> KEY = new Key<>("drift", DriftRule.class);

  public static DriftRule of(Policy policy) {
    return requireNonNullElse(policy.rule(KEY), DEFAULT);
  }
}
