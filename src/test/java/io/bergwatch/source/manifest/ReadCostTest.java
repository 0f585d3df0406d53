package io.bergwatch.source.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.source.history.CountingStorage;
import io.bergwatch.source.manifest.EventTable.Row;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files a read opens. The table has 30 manifests: one for each day, with two regions. */
class ReadCostTest {
  private static final Instant START = Instant.parse("2026-05-01T12:00:00Z");
  private static final int DAYS = 30;

  private final CountingStorage storage = new CountingStorage();
  private ManifestQuery query =
      Scans.queryOf("event-time: {column: ts, per: region, complete: day}\nnulls: on");
  private EventTable table;
  private ManifestScan scan;

  @BeforeEach
  void load(@TempDir Path directory) {
    table = new EventTable(directory, spec -> spec.identity("region").day("ts"), Map.of(), START);
    IntStream.range(0, DAYS).forEach(this::append);
    read();
    table.local.at(day(DAYS));
  }

  @Test
  void anAppendCostsItsListAndItsManifest() {
    append(DAYS);

    assertThat(read()).isEqualTo("1 lists, 1 manifests");
    assertThat(newest()).isEqualTo(day(DAYS));
  }

  @Test
  void aDeleteOfOldRowsCostsTheManifestThatItRewrote() {
    table.delete(row -> row.time().equals(day(3)) && row.region().equals("eu"));

    assertThat(read()).isEqualTo("1 lists, 1 manifests");
  }

  @Test
  void aDeleteOfTheNewestRowsCostsTheManifestWithTheNextOnes() {
    table.delete(row -> row.time().equals(day(DAYS - 1)));

    assertThat(read()).isEqualTo("1 lists, 1 manifests");
    assertThat(newest()).isEqualTo(day(DAYS - 2));
  }

  @Test
  void aRollbackCostsTheManifestWithTheNextRows() {
    query = Scans.queryOf("event-time: {column: ts, per: region, complete: day}");
    table
        .iceberg()
        .manageSnapshots()
        .rollbackTo(table.iceberg().currentSnapshot().parentId())
        .commit();

    assertThat(read()).isEqualTo("1 lists, 1 manifests");
    assertThat(newest()).isEqualTo(day(DAYS - 2));
  }

  @Test
  void aCompactionCostsTheManifestThatItWrote() {
    table.compact(task -> task.file().dataSequenceNumber() <= 10);

    assertThat(read()).isEqualTo("1 lists, 1 manifests");
  }

  @Test
  void anUpsertCostsItsTwoManifests() {
    for (int hour = 0; hour < 8; hour++) {
      Instant now = day(DAYS).plus(Duration.ofHours(hour));
      List<Row> rows = List.of(table.row(now, "eu"), table.row(now, "us"));
      table.local.at(now);
      table.upsert(rows, rows);

      assertThat(read()).isEqualTo("1 lists, 2 manifests");
    }
  }

  @Test
  void renamingTheColumnAndItsRuleCostsNoManifest() {
    table.local.updateSchema(schema -> schema.renameColumn("ts", "event_ts"));
    query = Scans.queryOf("event-time: {column: event_ts, per: region, complete: day}\nnulls: on");

    assertThat(read()).isEqualTo("1 lists, 0 manifests");
    assertThat(newest()).isEqualTo(day(DAYS - 1));
  }

  @Test
  void aReadInPartsOpensEachManifestOnce() {
    query = Scans.queryOf("event-time: {column: ts}");
    scan = null;
    do {
      scan = Scans.of(table.local.metadataLocation(), query, scan, storage, () -> true);
    } while (!scan.finished());

    assertThat(storage.takeRequests())
        .filteredOn(request -> !request.contains("snap-"))
        .hasSize(DAYS)
        .doesNotHaveDuplicates();
    assertThat(newest()).isEqualTo(day(DAYS - 1));
  }

  @Test
  void aWatermarkCostsNoFile() {
    query = Scans.queryOf("event-time: {max-age: 1h}");

    assertThat(read()).isEqualTo("0 lists, 0 manifests");
  }

  private void append(int day) {
    table.local.at(day(day));
    table.append(table.row(day(day), "eu"), table.row(day(day), "us"));
  }

  private static Instant day(int number) {
    return START.plus(Duration.ofDays(number));
  }

  private Instant newest() {
    return scan.facts().times().newest().latest();
  }

  private String read() {
    scan = Scans.of(table.local.metadataLocation(), query, scan, storage, () -> false);
    List<String> requests = storage.takeRequests();
    long lists = requests.stream().filter(request -> request.contains("snap-")).count();
    return lists + " lists, " + (requests.size() - lists) + " manifests";
  }
}
