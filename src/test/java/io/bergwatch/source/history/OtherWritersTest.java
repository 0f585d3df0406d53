package io.bergwatch.source.history;

import static io.bergwatch.model.table.LastChange.Bound.AT_MOST;
import static io.bergwatch.model.table.LastChange.Bound.EXACT;
import static io.bergwatch.source.history.MetadataJson.time;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Metadata with the traits of writers and converters that cannot run in a test. */
class OtherWritersTest {
  @TempDir Path folder;
  private MetadataJson json;
  private WatchedFolder watch;

  @BeforeEach
  void start() throws IOException {
    json = new MetadataJson(folder);
    watch = new WatchedFolder(folder).withRule("freshness: {max-age: 1h}");
  }

  @AfterEach
  void stop() {
    watch.close();
  }

  @ParameterizedTest
  @CsvSource({"1, 1000", "1000, 1", "1000000, 1"})
  void timesInOtherUnitsAreToldByTheirSize(long factor, long divisor) throws IOException {
    setTimes(json.append(1), time(1).toEpochMilli() * factor / divisor).write("v1.metadata.json");
    watch.poll();

    assertThat(watch.lastData()).isEqualTo(new LastChange(EXACT, time(1)));
    assertThat(verdict()).isEqualTo(Verdict.STALE);
    assertThat(watch.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {-5, 9_000_000_000_000L, 99_999_999_999_999L, Long.MAX_VALUE})
  void anAbsurdTimeIsUnknownAndItsBoundDoesNotMove(long time) throws IOException {
    setTimes(json.append(1), time).write("v1.metadata.json");
    watch.poll();
    LastChange first = watch.lastData();

    assertThat(first.bound()).isEqualTo(AT_MOST);
    assertThat(verdict()).isEqualTo(Verdict.UNKNOWN);

    setTimes(json.commit(2, "operation", "append", "changed-partition-count", "0"), time)
        .write("v2.metadata.json");
    watch.poll();
    assertThat(watch.lastData()).isEqualTo(first);
    assertThat(watch.warnings()).containsExactly("invalid_time");
  }

  @Test
  void aSnapshotOfAnotherBranchIsNotTakenForAMissingParent() throws IOException {
    json.append(1)
        .append(2)
        .commit(3, "operation", "replace", "added-records", "1", "deleted-records", "1");
    for (JsonNode snapshot : json.root.path("snapshots")) {
      ((ObjectNode) snapshot)
          .<ObjectNode>set("sequence-number", snapshot.get("snapshot-id"))
          .remove("parent-snapshot-id");
    }
    json.root.withArray("snapshot-log").remove(1);
    json.write("v1.metadata.json");
    watch.poll();

    assertThat(watch.lastData().bound()).isEqualTo(AT_MOST);
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void dataWrittenAsIcebergAfterTheLastConversionCounts(boolean byXtable, boolean logRemoved)
      throws IOException {
    convertVersion1(byXtable);
    if (logRemoved) {
      FileUtils.deleteDirectory(folder.resolve("_delta_log").toFile());
    }
    json.append(50).write("v2.metadata.json");
    watch.poll();
    assertThat(watch.lastData()).isEqualTo(new LastChange(EXACT, time(50)));
    assertThat(watch.status().failure()).isNull();

    json.append(60).write("v3.metadata.json");
    watch.poll();
    assertThat(watch.lastData()).isEqualTo(new LastChange(EXACT, time(60)));
  }

  @Test
  void itStillCountsWhenTheConvertersSnapshotsHaveExpired() throws IOException {
    convertVersion1(true);
    watch.poll();
    assertThat(watch.lastData().at()).isEqualTo(DeltaLogJson.time(1));

    json.root.remove(List.of("snapshots", "snapshot-log"));
    json.append(50).write("v2.metadata.json");
    watch.poll();
    assertThat(watch.lastData().at()).isEqualTo(time(50));
  }

  @Test
  void aLateConversionIsNoNewDataUnlessUniformIsOff() throws IOException {
    new DeltaLogJson(folder.resolve("_delta_log")).create().append();
    json.append(50).property("delta-version", "1").write("v1.metadata.json");
    watch.poll();
    assertThat(watch.lastData().at()).isEqualTo(DeltaLogJson.time(1));

    watch.withRule("uniform: off").poll();
    assertThat(watch.lastData().at()).isEqualTo(time(50));
  }

  private void convertVersion1(boolean byXtable) throws IOException {
    new DeltaLogJson(folder.resolve("_delta_log")).withUniform(!byXtable).create().append();
    if (byXtable) {
      String sync =
          "{\"sourceTableFormat\":\"DELTA\",\"sourceIdentifier\":\"1\",\"lastInstantSynced\":\"%s\"}";
      json.property("XTABLE_METADATA", sync.formatted(DeltaLogJson.time(1)));
    } else {
      json.property("delta-version", "1")
          .property("delta-timestamp", "" + DeltaLogJson.time(1).toEpochMilli());
    }
    json.append(1).write("v1.metadata.json");
  }

  private static MetadataJson setTimes(MetadataJson json, long time) {
    json.root.put("last-updated-ms", time);
    json.root
        .findParents("timestamp-ms")
        .forEach(entry -> ((ObjectNode) entry).put("timestamp-ms", time));
    return json;
  }

  private Verdict verdict() {
    return watch.status().measurement(Freshness.KEY).verdict();
  }
}
