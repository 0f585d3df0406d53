package io.bergwatch.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Golden;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.table.Change.Effect;
import io.bergwatch.source.history.CatalogShape;
import io.bergwatch.support.json.Json;
import java.nio.file.Path;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(CatalogShape.class)
class VolumeTest {
  private static final String ON = "volume: on";

  @Parameter CatalogShape shape;
  @TempDir Path directory;

  @Test
  void reportsALossThatLastsUntilTheRowsAreBack() {
    WatchedTable watched = full(ON).commit(table -> table.overwrite(100));

    watched.days(3).commit(table -> table.append(100)).days(1).commit(table -> table.append(700));

    assertThat(watched.story())
        .containsExactly("05-04T00:25 opened volume", "05-08T00:10 recovered volume");
    assertThat(watched.summary())
        .startsWith(
            "lost 90% of its rows: it has 100 now, and had 1,000 before the fall at 2026-05-04 00:10 UTC.");
  }

  @Test
  void seesRowsComeBackWithARollback() {
    WatchedTable watched = full(ON);
    long whole = watched.table.iceberg().currentSnapshot().snapshotId();

    watched
        .commit(LocalTable::truncate)
        .minutes(60)
        .commit(table -> table.iceberg().manageSnapshots().rollbackTo(whole).commit());

    assertThat(watched.story())
        .containsExactly("05-04T00:25 opened volume", "05-04T01:10 recovered volume");
  }

  @Test
  void isOffUnlessARuleAsks() {
    WatchedTable watched = full("team: a").commit(LocalTable::truncate).minutes(60).read();

    assertThat(watched.story()).isEmpty();
    assertThat(watched.rule(ON).minutes(1).rule("volume: off").story())
        .containsExactly("05-04T01:10 opened volume", "05-04T01:11 unwatched volume");
  }

  @Test
  void takesTheDeleteAndAppendOfAnOverwriteTogether() {
    WatchedTable watched =
        full(ON).commit(LocalTable::truncate).minutes(10).commit(table -> table.append(990));

    assertThat(watched.days(2).story()).isEmpty();
  }

  @Test
  void addsUpTheLossesOfADayButNotOfAMonth() {
    WatchedTable quick = full(ON);
    WatchedTable slow =
        new WatchedTable(shape, directory.resolve("slow"), "volume: {load-factor: none}")
            .commit(table -> table.append(1_000));
    for (long rows : new long[] {800, 600, 450}) {
      quick.commit(table -> table.overwrite(rows)).minutes(60);
      slow.days(2).commit(table -> table.overwrite(rows));
    }

    assertThat(quick.story()).containsExactly("05-04T02:25 opened volume");
    assertThat(slow.days(1).story()).isEmpty();
  }

  @Test
  void countsRowsThatPositionDeletesHide() {
    WatchedTable watched = full(ON).commit(table -> deletePositions(table, 800)).minutes(60);

    assertThat(watched.summary()).contains("it has 200 now, and had 1,000");
    assertThat(watched.commit("replace", Effect.MAINTENANCE, 200L, 200L).days(2).story())
        .containsExactly("05-04T00:25 opened volume");
  }

  @Test
  void ignoresCompactionThatAppliesOldDeletes() {
    WatchedTable watched =
        full(ON)
            .commit("replace", Effect.MAINTENANCE, 100L, 100L)
            .minutes(60)
            .commit("append", Effect.DATA, 5L, 105L);

    assertThat(watched.days(2).story()).isEmpty();
  }

  @Test
  void ignoresCountersThatAreMissingOrAllZero() {
    WatchedTable watched =
        full(ON)
            .commit("append", Effect.DATA, null, 0L)
            .minutes(60)
            .commit("overwrite", Effect.DATA, null, null);

    assertThat(watched.minutes(60).commit("append", Effect.DATA, 5L, 5L).days(2).story()).isEmpty();
  }

  @Test
  void anAppendLosesNoRowsWhateverItsTotalSays() {
    WatchedTable watched =
        full(ON)
            .commit("append", Effect.DATA, 50L, 50L)
            .minutes(60)
            .commit("append", Effect.DATA, 5L, 55L);
    watched
        .minutes(60)
        .commit("replace", Effect.MAINTENANCE, 55L, 55L)
        .minutes(60)
        .commit("append", Effect.DATA, 5L, 5L);

    assertThat(watched.minutes(60).story()).isEmpty();
  }

  @Test
  void seesALossAmongCommitsThatWereMadeBetweenTwoPolls() {
    WatchedTable watched =
        full(ON)
            .unseen(table -> table.overwrite(10))
            .unseen(LocalTable::compact)
            .commit(LocalTable::commitNothing);

    assertThat(watched.minutes(60).summary()).contains("it has 10 now, and had 1,000");
  }

  @Test
  void takesAnOverwriteTogetherThoughOnlyItsAppendWasSeen() {
    assertThat(
            full(ON)
                .unseen(LocalTable::truncate)
                .commit(table -> table.append(990))
                .days(1)
                .story())
        .isEmpty();
  }

  @Test
  void aLoadFactorCanBeAFraction() {
    WatchedTable watched =
        loadedDaily("volume: {load-factor: 2.5}", day -> 1_000)
            .commit(table -> table.append(2_400));
    assertThat(watched.story()).isEmpty();

    assertThat(watched.commit(table -> table.append(200)).story())
        .containsExactly("05-25T06:00 opened volume");
  }

  @Test
  void takesAnAcceptedLossAsTheNewSize() {
    WatchedTable watched = full(ON).commit(table -> table.overwrite(100)).minutes(60).accept();

    watched
        .minutes(60)
        .commit(table -> table.overwrite(95))
        .minutes(60)
        .commit(LocalTable::truncate)
        .minutes(60);

    assertThat(watched.story())
        .containsExactly(
            "05-04T00:25 opened volume",
            "05-04T01:10 accepted volume",
            "05-04T03:25 opened volume");
  }

  @Test
  void leavesAloneALossFromLongBeforeFirstSight() {
    WatchedTable watched =
        new WatchedTable(shape, directory, ON).unseen(table -> table.append(1_000));

    assertThat(watched.minutes(1).unseen(table -> table.overwrite(1)).days(2).read().story())
        .isEmpty();
  }

  @Test
  void reportsASmallLoadOnceItsDayIsOver() {
    WatchedTable watched = loadedDaily(ON, day -> 1_000 + day).commit(table -> table.append(20));

    watched.days(1).commit(table -> table.append(1_000)).days(1);

    assertThat(watched.story())
        .containsExactly("05-26T00:15 opened volume", "05-27T00:15 recovered volume");
    assertThat(watched.summary())
        .isEqualTo(
            "got 20 rows in the 1 d from 2026-05-25 00:00 UTC; it usually gets 1,002 to 1,019");
  }

  @Test
  void reportsALargeLoadAtOnceAndLetsItBeAccepted() {
    WatchedTable watched =
        loadedDaily(ON, day -> 1_000).commit(table -> table.append(9_000)).minutes(60).accept();

    watched.days(1).commit(table -> table.append(1_000)).days(2);

    assertThat(watched.story())
        .containsExactly("05-25T06:00 opened volume", "05-25T07:00 accepted volume");
  }

  @Test
  void knowsQuietSundaysAndTheLoadThatMakesUpForAnOutage() {
    WatchedTable watched = loadedDaily(ON, day -> day % 7 == 6 ? 10 : 1_000);

    watched
        .days(4)
        .commit(table -> table.append(5_000))
        .days(2)
        .commit(table -> table.append(10))
        .days(2);

    assertThat(watched.story()).isEmpty();
  }

  @Test
  void leavesASmallLoadToTheStaleIncidentThatExplainsIt() {
    WatchedTable watched = loadedDaily(ON, day -> 1_000).commit(table -> table.append(20));

    watched.rule("volume: on\nfreshness: {max-age: 2h}").days(2);

    watched.commit(table -> table.append(20)).rule(ON).days(1);

    assertThat(watched.story())
        .containsExactly("05-25T08:00 opened stale", "05-27T06:00 recovered stale");
  }

  @Test
  void keepsItsStoredAndPublishedForms() {
    WatchedTable watched = loadedDaily(ON, day -> 1_000).commit(table -> table.append(9_000));
    Evidence load = watched.status().incidents().open().get(0).evidence();
    watched.days(1).commit(table -> table.overwrite(1_000)).minutes(60);
    Evidence loss = watched.status().incidents().open().get(0).evidence();

    Golden.assertMatches(
        "learning.txt",
        Stream.of(load, loss, new TreeMap<>(watched.details().states()))
            .map(Json::write)
            .collect(joining("\n")));
  }

  private WatchedTable full(String rule) {
    return new WatchedTable(shape, directory, rule)
        .commit(table -> table.append(1_000))
        .minutes(10);
  }

  /** Three weeks of loads at 06:00; the clock then stands at the time of the next. */
  private WatchedTable loadedDaily(String rule, IntUnaryOperator rowsOnDay) {
    WatchedTable watched = new WatchedTable(shape, directory, rule).minutes(360);
    IntStream.range(0, 21)
        .forEach(day -> watched.commit(table -> table.append(rowsOnDay.applyAsInt(day))).days(1));
    return watched;
  }

  private static void deletePositions(LocalTable table, long rows) {
    table
        .iceberg()
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                .ofPositionDeletes()
                .withPath("deletes.parquet")
                .withFileSizeInBytes(100)
                .withRecordCount(rows)
                .build())
        .commit();
  }
}
