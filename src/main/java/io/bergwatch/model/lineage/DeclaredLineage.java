package io.bergwatch.model.lineage;

import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the configuration says of lineage.
 *
 * @param dependsOn the inputs that the rules give a table with those properties; null if they can
 *     give none
 * @param dbtInputs of each table in the dbt manifest
 * @param lapseAfter how long a learned edge lasts without being reported again
 */
public record DeclaredLineage(
    @Nullable BiFunction<TableName, Map<String, String>, List<TablePattern>> dependsOn,
    Map<Dataset, List<Dataset>> dbtInputs,
    Duration lapseAfter) {
  public boolean isEmpty() {
    return dependsOn == null && dbtInputs.isEmpty();
  }
}
