package io.bergwatch.signal.nulls;

import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.Key;
import io.bergwatch.support.text.Spelling;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which nulls in a table's newest load open an incident.
 *
 * @param columns empty for all that have counts
 * @param maxSharePercent null to report only a column that used to be filled and arrives all null
 * @param minRows smaller loads are judged together with the ones before them
 */
public record NullsRule(List<String> columns, @Nullable BigDecimal maxSharePercent, int minRows) {
  public static final Key<NullsRule> KEY = new Key<>("nulls", NullsRule.class);

  /** The watched ones among a table's columns, which are given as paths by field id. */
  Map<Integer, String> select(Map<Integer, String> paths) {
    Set<String> named =
        columns.stream()
            .flatMap(name -> Spelling.find(name, paths.values()).stream())
            .collect(toSet());
    Map<Integer, String> selected = new LinkedHashMap<>(paths);
    selected.values().removeIf(path -> !columns.isEmpty() && !named.contains(path));
    return selected;
  }
}
