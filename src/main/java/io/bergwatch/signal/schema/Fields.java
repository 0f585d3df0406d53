package io.bergwatch.signal.schema;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A schema's columns, indexed. A null parent id stands for the root. */
final class Fields {
  private record Place(@Nullable Integer parentId, String name) {}

  private final Map<Integer, Column> byId = new HashMap<>();
  private final Map<Place, Column> byPlace = new HashMap<>();
  private final Map<@Nullable Integer, List<Column>> children = new HashMap<>();

  Fields(TableSchema schema) {
    for (Column column : schema.columns()) {
      byId.put(column.id(), column);
      byPlace.put(new Place(column.parentId(), column.name()), column);
      children.computeIfAbsent(column.parentId(), parent -> new ArrayList<>()).add(column);
    }
  }

  @Nullable Column byId(int id) {
    return byId.get(id);
  }

  @Nullable Column byName(@Nullable Integer parentId, String name) {
    return byPlace.get(new Place(parentId, name));
  }

  List<Column> children(@Nullable Integer parentId) {
    return children.getOrDefault(parentId, List.of());
  }

  String path(int id) {
    Column column = requireNonNull(byId.get(id));
    return column.parentId() == null
        ? column.name()
        : path(column.parentId()) + "." + column.name();
  }

  /** The ids, in this schema's order, of the children that the parent has in both schemas. */
  List<Integer> childrenKeptIn(Fields other, @Nullable Integer parentId) {
    List<Integer> kept = new ArrayList<>();
    for (Column child : children(parentId)) {
      Column same = other.byId(child.id());
      if (same != null && Objects.equals(same.parentId(), parentId)) {
        kept.add(child.id());
      }
    }
    return kept;
  }
}
