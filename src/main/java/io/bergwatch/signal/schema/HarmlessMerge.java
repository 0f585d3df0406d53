package io.bergwatch.signal.schema;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies the harmless changes to a baseline, and keeps its broken fields. Without this, a column
 * that is added while an incident is open could be dropped again unnoticed.
 */
final class HarmlessMerge {
  private final Fields accepted;
  private final Fields next;
  private final Set<@Nullable Integer> broken = new HashSet<>();
  private final Set<Integer> recreated = new HashSet<>();
  private final List<Column> merged = new ArrayList<>();

  HarmlessMerge(TableSchema accepted, TableSchema next, List<SchemaChange> breaking) {
    this.accepted = new Fields(accepted);
    this.next = new Fields(next);
    breaking.forEach(change -> broken.add(change.fieldId()));
    for (Column column : next.columns()) {
      // A schema cannot have two fields with one name.
      Column sameName = this.accepted.byName(column.parentId(), column.name());
      if (sameName != null && sameName.id() != column.id()) {
        recreated.add(column.id());
      }
    }
  }

  TableSchema result() {
    mergeChildren(null);
    return new TableSchema(merged);
  }

  /** Keeps the accepted order, and puts each new field after the one that it follows now. */
  private void mergeChildren(@Nullable Integer parentId) {
    Map<@Nullable Integer, List<Column>> newAfter = new HashMap<>();
    Integer previous = null;
    for (Column child : next.children(parentId)) {
      Column was = accepted.byId(child.id());
      if (was == null && isHarmless(child)) {
        newAfter.computeIfAbsent(previous, id -> new ArrayList<>()).add(child);
      } else if (was != null && Objects.equals(was.parentId(), parentId)) {
        previous = child.id();
      }
    }
    newAfter.getOrDefault(null, List.of()).forEach(this::add);
    for (Column was : accepted.children(parentId)) {
      Column now = next.byId(was.id());
      boolean inPlace = now != null && Objects.equals(now.parentId(), parentId);
      add(inPlace && isHarmless(requireNonNull(now)) ? now : was);
      newAfter.getOrDefault(was.id(), List.of()).forEach(this::add);
    }
  }

  private boolean isHarmless(Column column) {
    return !broken.contains(column.id()) && !recreated.contains(column.id());
  }

  private void add(Column column) {
    merged.add(column);
    mergeChildren(column.id());
  }
}
