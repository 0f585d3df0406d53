package io.bergwatch.source.history;

import static io.bergwatch.model.table.LastChange.Bound.AT_MOST;
import static io.bergwatch.model.table.LastChange.Bound.EXACT;
import static io.bergwatch.source.history.DeltaLogJson.ID_COLUMN;
import static io.bergwatch.source.history.DeltaLogJson.column;
import static io.bergwatch.source.history.DeltaLogJson.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.signal.uniform.UniformLag;
import io.bergwatch.signal.uniform.UniformState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Delta table and its Iceberg metadata, which start in sync at version 1, an append. */
class UniformChangesTest {
  @TempDir Path lake;
  private Path folder;
  private DeltaLogJson log;
  private MetadataJson iceberg;
  private WatchedFolder watch;

  @BeforeEach
  void convertOneAppend() throws IOException {
    folder = lake.resolve("events");
    log = new DeltaLogJson(folder.resolve("_delta_log")).create().append();
    iceberg = new MetadataJson(folder);
    convert(1);
    watch = new WatchedFolder(folder);
  }

  @AfterEach
  void stop() {
    watch.close();
  }

  private void convert(long version) throws IOException {
    iceberg
        .append(version)
        .property("delta-version", "" + version)
        .write("v" + version + ".metadata.json");
  }

  private void recreateIcebergTable(String uuid) {
    iceberg = new MetadataJson(folder);
    iceberg.root.put("table-uuid", uuid);
  }

  @Test
  void anUnchangedTableCostsOneProbeOfTheLog() {
    watch.poll();
    watch.storage.takeRequests();
    watch.poll();
    assertThat(watch.storage.takeRequests())
        .containsExactly("stat events", "list metadata", "list _delta_log");
    assertThat(watch.events()).isEqualTo(1);
  }

  @Test
  void aStallIsSeenWithAnUnchangedPointerAndEachCommitIsReadOnce() throws IOException {
    watch.poll();
    log.optimize().setSchema("SET TBLPROPERTIES", ID_COLUMN);
    assertThat(watch.pollSummaries()).containsExactly("delta 2 maintenance", "delta 3 empty");
    assertThat(watch.lag().versions()).isEqualTo(2);
    assertThat(watch.incidents()).isEmpty();

    log.append();
    watch.storage.takeRequests();
    assertThat(watch.pollSummaries()).containsExactly("delta 4 data");
    assertThat(watch.storage.takeRequests())
        .filteredOn(request -> request.startsWith("open"))
        .hasSize(1);
    assertThat(watch.lag().oldestUnconverted()).isEqualTo(new LastChange(EXACT, time(2)));
    assertThat(watch.lag().affectedSince()).isEqualTo(time(4));
    assertThat(watch.incidents()).containsExactly(IncidentKind.UNIFORM_LAG);
    assertThat(watch.lastData().at()).isEqualTo(time(1));

    convert(4);
    watch.poll();
    assertThat(watch.lag().state()).isEqualTo(UniformState.IN_SYNC);
    assertThat(watch.lastData().at()).isEqualTo(time(4));
    assertThat(watch.incidents()).isEmpty();
  }

  @Test
  void stalenessThatIsOnlyLagIsOneIncident() throws IOException {
    log.append();
    Files.writeString(log.file(2), "{\"add\":{\"dataChange\":true}}");
    watch.withRule("freshness: {max-age: 1h}").poll();
    assertThat(watch.status().measurement(Freshness.KEY).verdict()).isEqualTo(Verdict.STALE);
    assertThat(watch.incidents()).containsExactly(IncidentKind.UNIFORM_LAG);
  }

  @Test
  void lagThatIsReplacedByStalenessHasNotRecovered() throws IOException {
    log.append();
    Files.setLastModifiedTime(
        Files.writeString(log.file(2), "{\"add\":{\"dataChange\":true}}"),
        FileTime.from(Instant.now().minusSeconds(120)));
    watch.withRule("freshness: {max-age: 1h}").poll();
    watch.withRule("freshness: {max-age: 1m}").poll();

    assertThat(watch.incidents()).containsExactly(IncidentKind.STALE);
    assertThat(watch.details().resolvedIncidents())
        .extracting(Incident::kind, Incident::resolution)
        .containsExactly(tuple(IncidentKind.UNIFORM_LAG, Incident.Resolution.SUPERSEDED));
  }

  @Test
  void commitTimeFallsBackToCommitInfoThenFileTime() throws IOException {
    watch.poll();
    log.append().append().append();
    Files.writeString(
        log.file(2),
        "{\"commitInfo\":{\"timestamp\":1700000005000,\"inCommitTimestamp\":1700000007000}}");
    Files.setLastModifiedTime(
        Files.writeString(log.file(4), "{\"txn\":{}}"), FileTime.fromMillis(9000));
    assertThat(watch.poll())
        .extracting(Change::at)
        .containsExactly(Instant.ofEpochMilli(1700000007000L), time(3), Instant.ofEpochMilli(9000));
  }

  @Test
  void pendingSchemaChangesLastUntilTheyAreConverted() throws IOException {
    watch.poll();
    log.setSchema("RENAME COLUMN", column(1, "key", "\"long\""));
    assertThat(watch.pollSummaries()).containsExactly("delta 2 empty schema");
    log.optimize();
    watch.poll();
    assertThat(watch.details().pendingSchemaChanges())
        .extracting("kind", "path")
        .containsExactly(tuple(SchemaChange.Kind.RENAMED, "key"));

    ((ObjectNode) iceberg.root.at("/schemas/0/fields/0")).put("name", "key");
    convert(3);
    assertThat(watch.pollSummaries()).contains("renamed key");
    assertThat(watch.details().pendingSchemaChanges()).isEmpty();
  }

  @Test
  void aLogThatCannotBeReadIsUnknownAndLosesNothing() throws IOException {
    watch.withRule("unreadable-after: 0s").poll();
    log.append();
    watch.storage.fail("_delta_log", Reason.DENIED);
    watch.poll();
    assertThat(watch.lag().state()).isEqualTo(UniformState.UNKNOWN);
    assertThat(watch.status().failure().partial()).isTrue();
    assertThat(watch.lastData()).isEqualTo(new LastChange(EXACT, time(1)));

    log.append();
    convert(2);
    watch.poll();
    assertThat(watch.lastData().bound()).as("a conversion may be no new data").isEqualTo(AT_MOST);
    assertThat(watch.incidents()).containsExactly(IncidentKind.UNREADABLE);

    watch.storage.recover();
    assertThat(watch.pollSummaries()).containsExactly("delta 2 data", "delta 3 data");
    assertThat(watch.lag().versions()).isEqualTo(1);
    assertThat(watch.incidents()).containsExactly(IncidentKind.UNIFORM_LAG);
  }

  @Test
  void aHalfWrittenHeadIsReadAgain() throws IOException {
    watch.poll();
    String whole = Files.readString(log.append().file(2));
    Files.writeString(log.file(2), whole.substring(0, 30));
    assertThat(watch.poll()).isEmpty();
    assertThat(watch.status().failure().problem().code()).isEqualTo(Reason.CORRUPT);
    Files.writeString(log.file(2), whole);
    assertThat(watch.pollSummaries()).containsExactly("delta 2 data");
  }

  @Test
  void commitsThatWereCleanedUpBetweenTwoPollsAreAGapAndCountAsAffecting() throws IOException {
    watch.poll();
    log.append().append().optimize().cleanUpBefore(4);
    assertThat(watch.pollSummaries()).containsExactly("Gap", "delta 4 maintenance");
    assertThat(watch.lag().oldestUnconverted()).isEqualTo(new LastChange(AT_MOST, time(4)));
    assertThat(watch.lag().affectedSince()).isEqualTo(time(4));
    assertThat(watch.lastData()).isEqualTo(new LastChange(EXACT, time(1)));
  }

  @Test
  void aNewIcebergTableAtEachConversionIsNeitherARecreationNorNewData() throws IOException {
    watch.poll();
    log.optimize();
    recreateIcebergTable("second");
    convert(2);
    assertThat(watch.pollSummaries()).doesNotContain("Recreation", "Rollback", "Gap");
    assertThat(watch.lastData()).isEqualTo(new LastChange(EXACT, time(1)));
  }

  @Test
  void aNewDeltaTableIsARecreationEvenAtTheSameVersion() throws IOException {
    watch.poll();
    new DeltaLogJson(folder.resolve("_delta_log")).withId("another").create().append();
    List<Change> changes = watch.poll();
    assertThat(changes)
        .extracting(WatchedFolder::summarize)
        .containsExactly("Recreation", "delta 0 empty schema", "delta 1 data");
    assertThat(changes.get(0))
        .extracting("fromTableId", "toTableId")
        .containsExactly("first", "another");
  }

  @Test
  void icebergMetadataThatOutlivedItsDeltaTableIsNotInSync() throws IOException {
    iceberg.property("delta-version", "50").write("v2.metadata.json");
    log.append();
    watch.poll();
    assertThat(watch.lag().state()).isEqualTo(UniformState.NEVER_CONVERTED);
  }

  @Test
  void aRuleCanNameTheLog() throws IOException {
    Path elsewhere = Files.move(folder.resolve("_delta_log"), lake.resolve("log"));
    watch.poll();
    assertThat(watch.status().failure().problem().message())
        .contains("no Delta log", "uniform.delta-log");
    watch.withRule("uniform: {delta-log: \"" + elsewhere + "\"}").poll();
    assertThat(watch.lag().state()).isEqualTo(UniformState.IN_SYNC);
  }

  @Test
  void theLogIsFoundAboveAnIcebergFolder() throws IOException {
    Path moved =
        Files.move(
            folder.resolve("metadata"),
            Files.createDirectory(folder.resolve("_iceberg")).resolve("metadata"));
    watch.poll();
    assertThat(watch.lag().state()).isEqualTo(UniformState.IN_SYNC);

    Files.writeString(
        moved.resolve("v2.metadata.json"),
        iceberg.root.put("location", "s3://old/place").toString());
    assertThat(read(Pointer.to(moved + "/v2.metadata.json")).delta().log().head()).isEqualTo(1);
  }

  @Test
  void xtableConvertsATableWhoseLogDoesNotAskForIt() throws IOException {
    log.withUniform(false).setSchema("UNSET TBLPROPERTIES", ID_COLUMN).append();
    iceberg.root.remove("properties");
    iceberg
        .append(2)
        .property("XTABLE_METADATA", "{\"sourceTableFormat\":\"DELTA\",\"sourceIdentifier\":\"2\"}")
        .write("v2.metadata.json");
    watch.poll();
    log.append();
    watch.poll();
    assertThat(watch.lag())
        .extracting(UniformLag::state, UniformLag::versions)
        .containsExactly(UniformState.BEHIND, 2L);
  }

  @Test
  void aPlainDeltaTableTakesItsFreshnessFromTheLog() throws IOException {
    DeltaLogJson plain =
        new DeltaLogJson(lake.resolve("plain/_delta_log")).withUniform(false).create().append();
    try (WatchedFolder other = new WatchedFolder(lake.resolve("plain"))) {
      other.poll();
      plain
          .optimize()
          .commit("STREAMING UPDATE", "{\"txn\":{}}")
          .setSchema("SET TBLPROPERTIES", ID_COLUMN);
      other.poll();
      assertThat(other.lag().state()).isEqualTo(UniformState.OFF);
      assertThat(other.lastData()).isEqualTo(new LastChange(EXACT, time(1)));
      assertThat(other.status().measurement(Freshness.KEY).commit().claimed().at())
          .isEqualTo(time(3));
    }
  }

  @Test
  void aLongBacklogComesInSeveralRecordsAndIsAssumedToAffectReaders() throws IOException {
    watch.poll();
    for (int i = 0; i < 1_100; i++) {
      log.optimize();
    }
    assertThat(watch.poll())
        .extracting("version")
        .isEqualTo(LongStream.rangeClosed(2, 1_101).boxed().toList());
    assertThat(watch.events()).isEqualTo(4);
    assertThat(watch.lag().affectedSince()).isEqualTo(time(2));
    try (WatchedFolder newcomer = new WatchedFolder(folder)) {
      assertThat(newcomer.poll()).hasSize(201);
      assertThat(newcomer.storage.takeRequests()).hasSizeLessThan(1_100);
      assertThat(newcomer.lag().affectedSince()).isEqualTo(time(2));
      assertThat(newcomer.warnings()).containsExactly("delta_metadata_unknown");

      log.append();
      newcomer.poll();
      assertThat(newcomer.storage.takeRequests())
          .as("a search that failed is not made again")
          .hasSizeLessThan(6);
    }
  }

  @Test
  void aWrongLastCheckpointIsIgnored() throws IOException {
    Files.writeString(folder.resolve("_delta_log/_last_checkpoint"), "{\"version\":900}");
    watch.poll();
    assertThat(watch.lag().deltaVersion()).isEqualTo(1);
  }

  @Test
  void theCatalogHeadOverridesStorageAndStagedCommitsAreRead() throws IOException {
    log.append().optimize();
    Path staged = Files.createDirectory(folder.resolve("_delta_log/_staged_commits"));
    Files.move(log.file(2), staged.resolve("00000000000000000002.aa.json"));
    Files.move(log.file(3), staged.resolve("00000000000000000003.bb.json"));
    String file = folder + "/metadata/v1.metadata.json";

    TableFacts facts =
        read(
            new Pointer(
                "3",
                file,
                null,
                null,
                new Pointer.DeltaHint(1L, null, 3L, Map.of()),
                List.of(),
                List.of()));

    assertThat(facts.delta().log().head()).isEqualTo(3);
    assertThat(facts.delta().log().firstAffecting()).isEqualTo(time(2));
    assertThat(
            TableReader.read(
                null, facts, watch.storage, Signals.scopeOf(TestConfiguration.DEFAULT_POLICY)))
        .isEmpty();
  }

  private TableFacts read(Pointer pointer) {
    return TableReader.read(
            pointer, null, watch.storage, Signals.scopeOf(TestConfiguration.DEFAULT_POLICY))
        .orElseThrow()
        .facts();
  }
}
