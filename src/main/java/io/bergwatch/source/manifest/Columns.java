package io.bergwatch.source.manifest;

import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.support.text.Spelling;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The columns that can have metrics: those that are no struct, and are in no list or map. */
public final class Columns {
  private static final Set<String> NESTED = Set.of("struct", "list", "map");

  private final Map<String, Column> byPath = new LinkedHashMap<>();

  public Columns(TableSchema schema) {
    Map<Integer, String> structs = new HashMap<>();
    for (Column column : schema.columns()) {
      String parent = column.parentId() == null ? "" : structs.get(column.parentId());
      if (parent != null && column.type().equals("struct")) {
        structs.put(column.id(), parent + column.name() + ".");
      } else if (parent != null && !NESTED.contains(column.type())) {
        byPath.putIfAbsent(parent + column.name(), column);
      }
    }
  }

  /** By field id, in the schema's order. */
  public Map<Integer, String> paths() {
    Map<Integer, String> paths = new LinkedHashMap<>();
    byPath.forEach((path, column) -> paths.put(column.id(), path));
    return paths;
  }

  public Optional<Column> withId(int fieldId) {
    return byPath.values().stream().filter(column -> column.id() == fieldId).findAny();
  }

  /** Letter case counts only if several columns differ in nothing else. */
  Optional<Column> named(String path) {
    return Spelling.find(path, byPath.keySet()).map(byPath::get);
  }

  Stream<String> ofType(Predicate<String> type) {
    return byPath.entrySet().stream()
        .filter(entry -> type.test(entry.getValue().type()))
        .map(Map.Entry::getKey);
  }
}
