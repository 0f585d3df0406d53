package io.bergwatch.signal.schema;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.TableSchema;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Makes the schema of a table that was re-created comparable with its successor's. Field ids start
 * over then, so the old ones are retired, and a retired field takes the id of the field with its
 * name.
 */
public final class Renumbering {
  /** The same schema with ids that no table uses. */
  public static TableSchema retire(TableSchema schema) {
    return retireExcept(schema, Map.of());
  }

  /** The same, except that the columns with these paths get these ids. */
  public static TableSchema retireExcept(TableSchema schema, Map<String, Integer> idsByPath) {
    Map<Integer, String> paths = schema.paths();
    Map<Integer, Integer> ids = new HashMap<>();
    Set<Integer> taken = new HashSet<>();
    for (Column column : schema.columns()) {
      Integer given = idsByPath.get(paths.get(column.id()));
      ids.put(column.id(), given != null && taken.add(given) ? given : -1 - ids.size());
    }
    return renumber(schema, ids);
  }

  /** The same schema, in which each retired field has the id that its path has in {@code model}. */
  public static TableSchema matchByName(TableSchema schema, TableSchema model) {
    if (schema.columns().stream().noneMatch(column -> isRetired(column.id()))) {
      return schema;
    }
    Fields own = new Fields(schema);
    Fields others = new Fields(model);
    Map<Integer, Integer> ids = new HashMap<>();
    for (Column column : schema.columns()) {
      Column sameName = others.byName(ids.get(column.parentId()), column.name());
      boolean adopts =
          isRetired(column.id()) && sameName != null && own.byId(sameName.id()) == null;
      ids.put(column.id(), adopts ? requireNonNull(sameName).id() : column.id());
    }
    return renumber(schema, ids);
  }

  static boolean isRetired(int id) {
    return id < 0;
  }

  private static TableSchema renumber(TableSchema schema, Map<Integer, Integer> ids) {
    return new TableSchema(
        schema.columns().stream()
            .map(
                column ->
                    column
                        .withId(requireNonNull(ids.get(column.id())))
                        .withParentId(ids.get(column.parentId())))
            .toList());
  }
}
