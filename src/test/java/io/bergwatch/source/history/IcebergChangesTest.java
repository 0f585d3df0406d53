package io.bergwatch.source.history;

import static io.bergwatch.model.table.LastChange.Bound.AT_MOST;
import static io.bergwatch.model.table.LastChange.Bound.EXACT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Reason;
import io.bergwatch.signal.schema.Schemas;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever happens to a table between two polls appears on the changes topic as what it is. */
class IcebergChangesTest {
  private static final Map<String, String> DELETE_OLD_METADATA =
      Map.of(
          "write.metadata.delete-after-commit.enabled",
          "true",
          "write.metadata.previous-versions-max",
          "1");

  private final Instant start =
      Instant.now().minus(Duration.ofDays(1)).truncatedTo(ChronoUnit.HOURS);

  @TempDir Path lake;
  private Path folder;
  private LocalTable table;
  private WatchedFolder watch;

  @BeforeEach
  void watchATableWithOneAppend() {
    folder = lake.resolve("orders");
    table = LocalTable.create(folder, LocalTable.ORDERS, start).at(minute(1)).append(10);
    watch = new WatchedFolder(folder);
    assertThat(watch.pollSummaries()).containsExactly("data");
  }

  @AfterEach
  void stop() {
    watch.close();
  }

  private Instant minute(int minute) {
    return start.plus(Duration.ofMinutes(minute));
  }

  private long head() {
    return table.iceberg().currentSnapshot().snapshotId();
  }

  @Test
  void anUnchangedTableCostsOneListing() {
    watch.storage.takeRequests();
    assertThat(watch.poll()).isEmpty();
    assertThat(watch.storage.takeRequests()).containsExactly("stat orders", "list metadata");
  }

  @Test
  void plainCommitsBetweenTwoPollsCostOneFile() {
    table.append(1).compact().commitNothing().append(2);
    watch.storage.takeRequests();
    assertThat(watch.pollSummaries()).containsExactly("data", "maintenance", "empty", "data");
    assertThat(watch.storage.takeRequests())
        .filteredOn(request -> request.startsWith("open"))
        .containsExactly("open v6.metadata.json");
  }

  @Test
  void aRollbackCanMakeATableStale() throws IOException {
    long first = head();
    long second = table.append(5).iceberg().currentSnapshot().snapshotId();
    watch.withRule("freshness: {max-age: 1h}").poll();
    assertThat(watch.incidents()).isEmpty();

    table.iceberg().manageSnapshots().rollbackTo(first).commit();

    assertThat(watch.poll())
        .singleElement()
        .extracting("fromSnapshotId", "toSnapshotId")
        .containsExactly(Long.toString(second), Long.toString(first));
    assertThat(watch.lastData()).isEqualTo(new LastChange(EXACT, minute(1)));
    assertThat(watch.incidents()).containsExactly(IncidentKind.STALE);
  }

  @Test
  void aCommitThatIsRolledBackBetweenTwoPollsIsStillReported() {
    long first = head();
    table.append(5).iceberg().manageSnapshots().rollbackTo(first).commit();
    table.commitNothing();
    assertThat(watch.pollSummaries()).containsExactly("data", "Rollback", "empty");
  }

  @Test
  void aRollbackWhoseLogWasCutByExpiryDoesNotCountAsNewData() {
    long first = head();
    long second = table.append(5).iceberg().currentSnapshot().snapshotId();
    table.iceberg().manageSnapshots().rollbackTo(first).commit();
    table.iceberg().expireSnapshots().expireSnapshotId(second).commit();
    try (WatchedFolder newcomer = new WatchedFolder(folder)) {
      newcomer.poll();
      assertThat(newcomer.lastData()).isEqualTo(new LastChange(EXACT, minute(1)));
    }
  }

  @Test
  void aSchemaChangeThatIsUndoneBetweenTwoPollsIsReportedAndOpensNothing() {
    table.updateSchema(schema -> schema.renameColumn("customer", "buyer")).append(1);
    table.updateSchema(schema -> schema.renameColumn("buyer", "customer")).append(1);
    assertThat(watch.pollSummaries())
        .containsExactly("renamed buyer", "data", "renamed customer", "data");
    assertThat(watch.incidents()).isEmpty();
  }

  @Test
  void deletedMetadataFilesGiveAGapAndTheStoredSchemas() {
    table.at(minute(2)).setProperties(DELETE_OLD_METADATA);
    watch.poll();
    table.at(minute(3)).updateSchema(schema -> schema.renameColumn("customer", "buyer"));
    table.at(minute(4)).updateSchema(schema -> schema.renameColumn("buyer", "customer"));
    table.at(minute(5)).append(1).at(minute(6)).append(1);
    assertThat(watch.pollSummaries())
        .containsExactly("Gap", "renamed buyer", "renamed customer", "data", "data");
  }

  @Test
  void filesThatAreGoneAreNoGapWhenTheyWereAllCommits() {
    table
        .updateSchema(schema -> schema.addColumn("note", Types.StringType.get()))
        .setProperties(DELETE_OLD_METADATA);
    watch.poll();
    table.append(1).append(1).append(1).append(1);
    assertThat(watch.pollSummaries()).containsExactly("data", "data", "data", "data");
  }

  @Test
  void commitsThatExpiredBetweenTwoPollsAreFoundInOlderFiles() {
    table.at(minute(2)).append(1).append(1).compact().expire(1);
    assertThat(watch.pollSummaries()).containsExactly("data", "data", "maintenance");
    assertThat(watch.lastData().bound()).isEqualTo(EXACT);
  }

  @Test
  void commitsThatExpiredWithTheirFilesAreAGap() {
    table
        .setProperties(DELETE_OLD_METADATA)
        .append(1)
        .append(1)
        .compact()
        .expire(1)
        .setProperties(Map.of("a", "b"));
    assertThat(watch.pollSummaries()).containsExactly("Gap", "maintenance");
    assertThat(watch.lastData().bound()).isEqualTo(AT_MOST);
  }

  @Test
  void theExactTimeIsRememberedAcrossExpiry() {
    table.setProperties(DELETE_OLD_METADATA);
    for (int round = 0; round < 3; round++) {
      table.compact().expire(1).setProperties(Map.of("round", "" + round));
      assertThat(watch.pollSummaries()).containsExactly("maintenance");
    }
    Activity activity = watch.status().facts().iceberg().activity();
    assertThat(activity.lastData()).isEqualTo(new LastChange(EXACT, minute(1)));
    assertThat(activity.maintenanceSince()).isEqualTo(3);
  }

  @Test
  void expiryDoesNotMoveABoundForward() {
    table.at(minute(2)).compact().expire(1);
    try (WatchedFolder newcomer = new WatchedFolder(folder)) {
      newcomer.poll();
      table.compact().expire(1);
      newcomer.poll();
      assertThat(newcomer.lastData()).isEqualTo(new LastChange(AT_MOST, minute(2)));
    }
  }

  @Test
  void aRecreatedTableIsComparedByName() throws IOException {
    Files.move(folder, lake.resolve("old"));
    Schema reversed =
        new Schema(
            Types.NestedField.optional(1, "created_at", Types.TimestampType.withZone()),
            Types.NestedField.optional(2, "amount", Types.DecimalType.of(9, 2)),
            Types.NestedField.optional(3, "quantity", Types.LongType.get()),
            Types.NestedField.required(4, "id", Types.LongType.get()));
    LocalTable.create(folder, reversed, Instant.now()).append(3).commitNothing();

    assertThat(watch.pollSummaries())
        .containsExactly(
            "Recreation",
            "reordered ",
            "type_widened quantity",
            "dropped customer",
            "data",
            "empty");
    assertThat(watch.incidents()).containsExactly(IncidentKind.SCHEMA_DRIFT);
  }

  @Test
  void aDropTodayAndAnAddTomorrowIsRecreatedInTheIncident() {
    table.updateSchema(schema -> schema.deleteColumn("customer"));
    watch.poll();
    table.updateSchema(schema -> schema.addColumn("customer", Types.StringType.get()));
    assertThat(watch.pollSummaries()).containsExactly("added customer");
    assertThat(watch.status().incidents().open())
        .singleElement()
        .extracting(Incident::summary)
        .isEqualTo("`customer` was dropped and added again (id 2 to 6): old rows now read as null");
  }

  @Test
  void changesOfLayoutAreReportedInWords() {
    table
        .iceberg()
        .updateSpec()
        .addField(org.apache.iceberg.expressions.Expressions.day("created_at"))
        .commit();
    table.iceberg().replaceSortOrder().desc("customer").commit();
    table.setProperties(Map.of("format-version", "3"));
    List<Change> changes = watch.poll();

    assertThat(changes)
        .extracting(WatchedFolder::summarize)
        .containsExactly("PartitionSpecChange", "SortOrderChange", "FormatVersionChange");
    assertThat(changes)
        .extracting("from", "to")
        .containsExactly(
            tuple("unpartitioned", "day(created_at)"),
            tuple("unsorted", "customer desc nulls-last"),
            tuple(2, 3));

    table.updateSchema(schema -> schema.renameColumn("customer", "buyer"));
    assertThat(watch.pollSummaries()).containsExactly("renamed buyer");
  }

  @Test
  void aSideBranchCountsOnlyOnceItIsWatchedOrPublished() throws IOException {
    table
        .at(minute(5))
        .iceberg()
        .newAppend()
        .appendFile(table.dataFile(1))
        .toBranch("audit")
        .commit();
    assertThat(watch.poll()).isEmpty();
    assertThat(watch.lastData().at()).isEqualTo(minute(1));

    assertThat(watch.withRule("branch: audit").poll()).isEmpty();
    assertThat(watch.lastData().at()).isEqualTo(minute(5));
    watch.withRule("branch: typo").poll();
    assertThat(watch.warnings()).containsExactly("missing_branch");

    watch.withRule("branch: main").poll();
    table.at(minute(9)).iceberg().manageSnapshots().fastForwardBranch("main", "audit").commit();
    assertThat(watch.poll()).extracting(Change::at).containsExactly(minute(9));
    assertThat(watch.warnings()).isEmpty();
  }

  @Test
  void aBranchWhoseSnapshotIsGoneIsMissing() throws IOException {
    MetadataJson json = new MetadataJson(lake.resolve("dangling")).append(1);
    ObjectNode branch = json.root.putObject("refs").putObject("audit").put("snapshot-id", 1);
    try (WatchedFolder other =
        new WatchedFolder(json.write("v1.metadata.json")).withRule("branch: audit")) {
      other.poll();
      branch.put("snapshot-id", 99);
      json.append(2).write("v2.metadata.json");
      assertThat(other.pollSummaries()).containsExactly("Rollback");
      assertThat(other.warnings()).containsExactly("missing_branch");
    }
  }

  @Test
  void aLongBacklogComesInSeveralRecordsWithEachCommitOnce() throws IOException {
    MetadataJson json = new MetadataJson(lake.resolve("busy")).append(1);
    try (WatchedFolder busy = new WatchedFolder(json.write("v1.metadata.json"))) {
      busy.poll();
      IntStream.rangeClosed(2, 4_000).forEach(json::append);
      json.write("v4000.metadata.json");

      assertThat(busy.poll())
          .extracting("snapshotId")
          .isEqualTo(IntStream.rangeClosed(2, 4_000).mapToObj(Integer::toString).toList());
      assertThat(busy.events()).isEqualTo(4);
      assertThat(busy.lastData()).isEqualTo(new LastChange(EXACT, MetadataJson.time(4_000)));
    }
  }

  @Test
  void schemasOfTenThousandColumnsPassThroughKafka() {
    String doc = "The reading of one sensor, as the supplier's feed gives it: ";
    Schema wide =
        new Schema(
            IntStream.rangeClosed(1, 10_000)
                .mapToObj(
                    id ->
                        Types.NestedField.optional(
                            id,
                            "sensor_" + id,
                            Types.DoubleType.get(),
                            doc + UUID.nameUUIDFromBytes(("" + id).getBytes(UTF_8))))
                .toList());
    LocalTable sensors = LocalTable.create(lake.resolve("sensors"), wide, start);
    try (WatchedFolder watching = new WatchedFolder(lake.resolve("sensors"))) {
      watching.poll();
      IntStream.rangeClosed(1, 3)
          .forEach(id -> sensors.updateSchema(schema -> schema.deleteColumn("sensor_" + id)));

      assertThat(watching.pollSummaries())
          .containsExactly("dropped sensor_1", "dropped sensor_2", "dropped sensor_3");
      assertThat(watching.events())
          .as("three such schemas are too much for one record")
          .isEqualTo(3);
      assertThat(watching.details().state(Schemas.KEY).current().columns()).hasSize(9_997);
      assertThat(watching.incidents()).containsExactly(IncidentKind.SCHEMA_DRIFT);
    }
  }

  @Test
  void anOutageWhileOlderFilesAreReadLosesNothing() {
    table.updateSchema(schema -> schema.renameColumn("customer", "buyer"));
    table.updateSchema(schema -> schema.renameColumn("buyer", "customer"));
    watch.storage.fail("v3.metadata.json", Reason.THROTTLED);
    assertThat(watch.poll()).isEmpty();
    watch.storage.recover();
    assertThat(watch.pollSummaries()).containsExactly("renamed buyer", "renamed customer");
  }

  @Test
  void deniedOlderFilesDoNotBlockTheTable() {
    table.updateSchema(schema -> schema.renameColumn("customer", "buyer")).append(1);
    watch.storage.fail("v3.metadata.json", Reason.UNAUTHENTICATED);
    assertThat(watch.pollSummaries()).containsExactly("Gap", "renamed buyer", "data");
  }

  @Test
  void snapshotsWithoutCountersAreJudgedByTheirManifestLists() throws IOException {
    Snapshot append = table.at(minute(2)).append(5).iceberg().currentSnapshot();
    Snapshot nothing = table.at(minute(3)).commitNothing().iceberg().currentSnapshot();
    Path file = Path.of(table.metadataLocation());
    JsonNode json = Json.MAPPER.readTree(file.toFile());
    ((ObjectNode) json.at("/snapshots/1"))
        .putObject("summary")
        .put("operation", "append")
        .put("total-records", "0");
    ((ObjectNode) json.at("/snapshots/2")).remove("summary");
    Files.writeString(file, json.toString());

    watch.storage.fail(".avro", Reason.TIMEOUT);
    assertThat(watch.poll()).as("an outage is no reason to guess").isEmpty();
    watch.storage.recover();
    assertThat(watch.pollSummaries()).containsExactly("data", "empty");
    assertThat(watch.lastData().at()).isEqualTo(minute(2));
    assertThat(watch.warnings()).isEmpty();

    Files.writeString(Path.of(append.manifestListLocation()), "damaged");
    Files.delete(Path.of(nothing.manifestListLocation()));
    try (WatchedFolder newcomer = new WatchedFolder(folder)) {
      assertThat(newcomer.pollSummaries()).containsExactly("data", "empty", "data");
      assertThat(newcomer.warnings()).containsExactly("unverified_commit");
    }
  }

  @Test
  void theCursorStaysSmall() {
    assertThat(Json.write(watch.status().facts()).length() - 2 * folder.toString().length())
        .isLessThan(1_000);
  }
}
