package io.bergwatch.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.Warning;
import io.bergwatch.query.StatusView;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.FreshnessMessages;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.source.history.CatalogShape;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Real commits, read through each shape of catalog, and the incidents that they lead to. */
@ParameterizedClass
@EnumSource(CatalogShape.class)
class FreshnessTimelineTest {
  private static final String HOURLY = "freshness: {max-age: 1h}";

  @Parameter CatalogShape shape;
  @TempDir Path directory;

  @Test
  void emptyCommitsAndCompactionsKeepNoTableFreshAndAreNoGaps() {
    WatchedTable watched =
        loaded(HOURLY)
            .commit(
                table ->
                    table.updateSchema(schema -> schema.addColumn("note", Types.StringType.get())));
    watched.minutes(20).commit(LocalTable::commitNothing).minutes(20).commit(LocalTable::compact);
    assertThat(freshness(watched).verdict()).isEqualTo(Verdict.FRESH);

    watched.minutes(30).commit(table -> table.overwrite(5));

    assertThat(watched.story())
        .containsExactly("05-04T01:00 opened stale", "05-04T01:10 recovered stale");
    assertThat(watched.details().otherChanges())
        .singleElement()
        .isInstanceOf(Change.FieldChange.class);
  }

  @Test
  void anIdleTableGoesStaleThoughEachPollMissesCommits() {
    WatchedTable watched = loaded(HOURLY);
    for (int poll = 0; poll < 10; poll++) {
      watched.minutes(10).unseen(LocalTable::compact).commit(LocalTable::commitNothing);
    }

    assertThat(watched.story()).containsExactly("05-04T01:00 opened stale");
  }

  @Test
  void aTableThatIsLoadedInTheMissedCommitsIsNotStale() {
    WatchedTable watched = loaded(HOURLY);
    for (int poll = 0; poll < 10; poll++) {
      watched.minutes(10).unseen(table -> table.append(1)).commit(LocalTable::commitNothing);
    }

    assertThat(watched.story()).isEmpty();
    assertThat(watched.minutes(61).story()).containsExactly("05-04T02:40 opened stale");
  }

  @Test
  void aTableThatIsIdleSinceFirstSightGoesStale() {
    WatchedTable watched =
        new WatchedTable(shape, directory, HOURLY).unseen(table -> table.append(1));
    for (int poll = 0; poll < 10; poll++) {
      watched.unseen(LocalTable::commitNothing).commit(LocalTable::commitNothing).minutes(10);
    }

    assertThat(watched.story()).containsExactly("05-04T01:00 opened stale");
  }

  @Test
  void driftOpensAndIsUndone() {
    WatchedTable watched = loaded("team: a").minutes(10);
    watched
        .commit(table -> table.updateSchema(schema -> schema.renameColumn("customer", "buyer")))
        .minutes(10)
        .commit(table -> table.append(1));
    watched.commit(table -> table.updateSchema(schema -> schema.renameColumn("buyer", "customer")));

    assertThat(watched.story())
        .containsExactly("05-04T00:10 opened schema_drift", "05-04T00:20 recovered schema_drift");
  }

  @Test
  void deletesKeepTheDataClockFreshWithAWarningThatNamesTheLoadClock() {
    WatchedTable watched =
        loadedInFiles(HOURLY).minutes(40).commit(FreshnessTimelineTest::deleteOneFile);
    assertThat(warnings(watched)).isEmpty();
    assertThat(FreshnessMessages.describe(freshness(watched), null, watched.status().polledAt()))
        .startsWith("new data arrived 40 min ago; rows were deleted 0 s ago");

    assertThat(warnings(watched.minutes(30)))
        .singleElement()
        .asString()
        .contains("only_deletes", "clock: load");
    assertThat(watched.story()).isEmpty();
    assertThat(warnings(watched.commit(table -> table.append(1)))).isEmpty();
  }

  @Test
  void deletesDoNotCountOnTheLoadClock() {
    WatchedTable watched = loadedInFiles("freshness: {max-age: 1h, clock: load}");
    watched.minutes(30).commit(FreshnessTimelineTest::deleteOneFile);
    watched
        .minutes(20)
        .commit(
            table ->
                table
                    .iceberg()
                    .newOverwrite()
                    .deleteFile(anyFile(table))
                    .addFile(table.dataFile(3))
                    .commit());
    watched.minutes(20);
    assertThat(watched.summary())
        .isEqualTo(
            "last load 2026-05-04 00:00 UTC; rows were only deleted since; expected every 1 h");
    assertThat(watched.status().findings().get(0).remedy()).contains("none are added");

    watched.commit(table -> table.overwrite(2));
    assertThat(watched.story())
        .containsExactly("05-04T01:00 opened stale", "05-04T01:10 recovered stale");
  }

  @Test
  void theLoadClockLearnsNoDeletes() {
    WatchedTable watched =
        new WatchedTable(shape, directory, "freshness: {max-age: auto, clock: load}");
    for (int day = 0; day < 10; day++) {
      watched
          .commit(table -> table.append(1))
          .minutes(720)
          .commit(LocalTable::truncate)
          .minutes(720);
    }

    assertThat(FreshnessSignal.rhythmOf(watched.details()).describe())
        .startsWith("about once a day");
  }

  private WatchedTable loaded(String rule) {
    return new WatchedTable(shape, directory, rule).read().commit(table -> table.append(10));
  }

  private WatchedTable loadedInFiles(String rule) {
    return loaded(rule).commit(table -> table.append(10)).commit(table -> table.append(10));
  }

  private static void deleteOneFile(LocalTable table) {
    table.iceberg().newDelete().deleteFile(anyFile(table)).commit();
  }

  private static DataFile anyFile(LocalTable table) {
    return table.iceberg().newScan().planFiles().iterator().next().file();
  }

  private static Freshness freshness(WatchedTable watched) {
    return watched.status().measurement(Freshness.KEY);
  }

  private static List<Warning> warnings(WatchedTable watched) {
    return StatusView.warnings(watched.status());
  }
}
