package io.bergwatch.chaos;

import io.bergwatch.bench.SyntheticTable;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the writer did to one table, in order. */
final class Ledger {
  /**
   * An append.
   *
   * @param visibleBy when it had certainly reached the catalog
   */
  private record Append(Instant dated, Instant visibleBy) {}

  final SyntheticTable table;
  private final List<String> commits = new CopyOnWriteArrayList<>();
  private final List<String> schemaChanges = new CopyOnWriteArrayList<>();
  private final List<Append> appends = new CopyOnWriteArrayList<>();

  Ledger(SyntheticTable table) {
    this.table = table;
  }

  TableName name() {
    return new TableName("lake", List.of("db"), table.name());
  }

  void append() {
    commits.add(Long.toString(table.append()));
    appends.add(new Append(table.lastAppend(), Instant.now()));
  }

  void noteSchemaChange(SchemaChange.Kind kind, int fieldId) {
    schemaChanges.add(kind + " " + fieldId);
  }

  List<String> commits() {
    return commits;
  }

  List<String> schemaChanges() {
    return schemaChanges;
  }

  /** Whether a read that began at that time was bound to find data of at most that age. */
  boolean freshAt(Instant time, Duration maxAge) {
    return appends.stream()
        .anyMatch(
            each -> each.visibleBy().isBefore(time) && !each.dated().plus(maxAge).isBefore(time));
  }
}
