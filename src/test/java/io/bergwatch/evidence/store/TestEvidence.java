package io.bergwatch.evidence.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.TableName;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;

public final class TestEvidence {
  private TestEvidence() {}

  public static EvidenceSettings in(Path dataDirectory) {
    return EvidenceSettings.DEFAULT.located(dataDirectory).orElseThrow();
  }

  /** Every row, with all columns, in no order. */
  public static List<Record> rows(EvidenceSettings settings, Layout<?> layout) {
    return EvidenceTables.use(
        settings,
        tables -> {
          List<Record> rows = new ArrayList<>();
          tables
              .find(layout)
              .ifPresent(
                  table ->
                      table.read(
                          Expressions.alwaysTrue(),
                          layout.fields().stream().map(Layout.Field::name).toList(),
                          row -> rows.add(row.copy())));
          return rows;
        });
  }

  public static List<Object> column(EvidenceSettings settings, Layout<?> layout, String name) {
    return rows(settings, layout).stream().map(row -> row.getField(name)).toList();
  }

  /** Adds the rows, and moves the position on to that time. */
  public static <T> void append(
      EvidenceSettings settings, Layout<T> layout, List<T> rows, Instant through) {
    assertThat(
            EvidenceTables.<Boolean>use(
                settings,
                tables -> {
                  EvidenceTable<T> table = tables.prepare(layout);
                  return table.append(rows, table.position(), new Position(Map.of(), through));
                }))
        .isTrue();
  }

  public static FeedEntry commit(String table, long snapshotId, Instant at) {
    return new FeedEntry(
        TableName.parse(table),
        false,
        new Change.Commit(
            at,
            Long.toString(snapshotId),
            null,
            "append",
            Change.Effect.DATA,
            10L,
            null,
            null,
            10 * snapshotId,
            "spark",
            null),
        "uuid-of-" + table);
  }
}
