package io.bergwatch.query;

import static java.util.function.Predicate.not;

import io.bergwatch.model.status.TableStatus;
import io.bergwatch.support.Lists;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The keys of the tables that have each table id. Copies of a table share theirs. */
final class TableIds {
  /** With more copies than this, a rename of one of the rest is not recognised. */
  private static final int MAX_COPIES = 16;

  private final Map<String, List<String>> keys = new ConcurrentHashMap<>();

  List<String> keysOf(String tableId) {
    return keys.getOrDefault(tableId, List.of());
  }

  void update(String key, @Nullable TableStatus before, @Nullable TableStatus after) {
    String oldId = before == null ? null : before.tableId();
    String newId = after == null ? null : after.tableId();
    if (oldId != null && !oldId.equals(newId)) {
      List<String> others = keysOf(oldId).stream().filter(not(key::equals)).toList();
      keys.compute(oldId, (same, all) -> others.isEmpty() ? null : others);
    }
    if (newId != null && !newId.equals(oldId)) {
      keys.put(newId, Lists.append(keysOf(newId), key, MAX_COPIES));
    }
  }
}
