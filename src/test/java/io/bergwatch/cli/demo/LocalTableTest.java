package io.bergwatch.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalTableTest {
  private static final Instant START = Instant.parse("2026-03-02T06:00:00Z");

  @TempDir Path directory;

  @Test
  void usesTheGivenCommitTimes() {
    LocalTable.create(directory, LocalTable.ORDERS, START)
        .at(START.plusSeconds(3_600))
        .append(10)
        .at(START.plusSeconds(5_000))
        .updateSchema(schema -> schema.deleteColumn("customer"))
        .at(START.plusSeconds(7_200))
        .append(5);

    Table table = LocalTable.open(directory).iceberg();

    long start = START.toEpochMilli();
    assertThat(table.snapshots())
        .extracting(Snapshot::timestampMillis)
        .containsExactly(start + 3_600_000, start + 7_200_000);
    assertThat(table.history())
        .extracting(HistoryEntry::timestampMillis)
        .containsExactly(start + 3_600_000, start + 7_200_000);
    assertThat(table.schema().findField("customer")).isNull();
  }

  @Test
  void makesEachKindOfCommit() {
    LocalTable table =
        LocalTable.create(directory).append(10).append(5).compact().commitNothing().overwrite(3);
    table.truncate();

    assertThat(table.iceberg().snapshots())
        .extracting(
            snapshot -> snapshot.operation() + " " + snapshot.summary().get("total-records"))
        .containsExactly(
            "append 10", "append 15", "replace 15", "append 15", "overwrite 3", "delete 0");
    assertThat(table.expire(2).iceberg().snapshots()).hasSize(2);
    assertThat(table.metadataLocation()).endsWith("metadata/v8.metadata.json");
  }
}
