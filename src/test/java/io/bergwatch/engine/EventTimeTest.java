package io.bergwatch.engine;

import static io.bergwatch.engine.WatchedTable.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.signal.eventtime.EventTimeReport;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.signal.nulls.NullsReport;
import io.bergwatch.source.history.CatalogShape;
import io.bergwatch.source.manifest.EventTable;
import io.bergwatch.source.manifest.EventTable.Row;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The clock starts on Monday, 2026-05-04. */
@ParameterizedClass
@EnumSource(CatalogShape.class)
class EventTimeTest {
  private static final String SIX_HOURS = "event-time: {column: ts, max-age: 6h}";
  private static final String PER_REGION = "event-time: {column: ts, max-age: 6h, per: region}";

  @Parameter CatalogShape shape;
  @TempDir Path directory;
  private EventTable events;
  private WatchedTable watched;

  @Test
  void aJobThatLoadsOldRowsAgainIsLateUntilNewOnesCome() {
    watch("freshness: {max-age: 2h}\n" + SIX_HOURS);
    for (int hour = 0; hour < 9; hour++) {
      load(START, "eu").minutes(60);
    }
    loadNow("eu");

    assertThat(watched.story())
        .containsExactly("05-04T06:00 opened late_data", "05-04T09:00 recovered late_data");
    assertThat(watched.summary())
        .startsWith("its newest `ts` is 2026-05-04 00:00 UTC; the limit is 6 h");
  }

  @Test
  void aStaleTableIsNotAlsoLate() {
    watch("freshness: {max-age: 2h}\n" + SIX_HOURS);

    loadNow("eu").days(1);

    assertThat(watched.story()).containsExactly("05-04T02:00 opened stale");
  }

  @Test
  void stoppedRegionsAreOneIncidentThatNamesThem() {
    watch(PER_REGION);
    loadNow("apac", "eu", "us", null).minutes(180);
    loadNow("eu", "us").minutes(240);
    loadNow("eu").minutes(180);

    assertThat(watched.story())
        .containsExactly("05-04T06:00 opened late_data", "05-04T09:00 updated late_data");
    assertThat(watched.openSummary())
        .startsWith(
            "no newer events for 3 of 4 values of `region`: `apac` since 2026-05-04 00:00 UTC, `us` since 2026-05-04 03:00 UTC");
  }

  @Test
  void anAcceptedValueIsRetiredUntilItHasDataAgain() {
    watch(PER_REGION);
    loadNow("apac", "eu").minutes(300);
    loadNow("eu").minutes(120).accept();
    loadNow("eu").minutes(300);
    assertThat(report().partitions())
        .extracting(EventTimeReport.Partition::retired)
        .containsExactly(true, false);
    assertThat(report().verdict()).isEqualTo(Verdict.FRESH);

    loadNow("apac", "eu").minutes(300);
    loadNow("eu").minutes(120);

    assertThat(watched.story())
        .containsExactly(
            "05-04T06:00 opened late_data",
            "05-04T07:00 accepted late_data",
            "05-04T18:00 opened late_data");
  }

  @Test
  void aValueWhoseRowsWereAllDeletedIsGone() {
    watch(PER_REGION);
    loadNow("apac", "eu").minutes(300);
    loadNow("eu").minutes(120).commit(table -> events.delete(row -> row.region().equals("apac")));

    assertThat(watched.story()).endsWith("05-04T07:00 recovered late_data");
    assertThat(report().partitions())
        .extracting(EventTimeReport.Partition::value)
        .containsExactly("eu");
  }

  @Test
  void anUpsertStreamIsFreshWhileItRunsAndLateOnceItStops() {
    watch(PER_REGION);
    for (int hour = 0; hour < 12; hour++) {
      // Later commits correct older events, so the newest time is in a file that deletes touch.
      Instant time = watched.now().minus(Duration.ofHours(hour % 2 * 2L));
      List<Row> rows = List.of(new Row(1, time, "eu", null), new Row(hour + 2, time, "eu", null));
      watched.commit(table -> events.upsert(rows, rows));
      assertThat(report().verdict()).isEqualTo(Verdict.FRESH);
      watched.minutes(60);
    }

    assertThat(watched.days(1).story()).containsExactly("05-04T16:00 opened late_data");
  }

  @Test
  void rowsThatADeleteMayHaveRemovedProveNothingUntilEvenTheyAreTooOld() {
    watch(SIX_HOURS);
    Row only = events.row(START, "eu");
    watched
        .commit(table -> events.append(only))
        .commit(table -> events.upsert(List.of(only), List.of()));

    assertThat(report().verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(report().bound()).isEqualTo(NewestTime.Bound.AT_MOST);
    assertThat(watched.days(1).story()).containsExactly("05-04T06:00 opened late_data");
  }

  @Test
  void aFileThatDeletesCannotHaveEmptiedProvesItsOldestTime() {
    watch(SIX_HOURS);
    watched.commit(
        table ->
            events.append(events.row(START.minusSeconds(3_600), "eu"), events.row(START, "eu")));
    watched
        .commit(table -> events.deletePositions(row -> row.time().equals(START), true))
        .minutes(290);
    assertThat(report().verdict()).isEqualTo(Verdict.FRESH);

    watched.minutes(20);

    assertThat(report().verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void withoutBoundsTheStartOfAPartitionProvesItFresh() {
    watch(SIX_HOURS, spec -> spec.hour("ts"));
    events.withBounds(false);

    loadNow("eu");

    assertThat(report().verdict()).isEqualTo(Verdict.FRESH);
    assertThat(watched.days(1).story()).containsExactly("05-04T07:00 opened late_data");
  }

  @Test
  void aSentinelKeepsNoTableFresh() {
    watch(SIX_HOURS);
    loadNow("eu");

    load(EventTable.SENTINEL, "eu").days(1);

    assertThat(watched.story()).containsExactly("05-04T06:00 opened late_data");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "column: at | The table has no column `at` outside lists and maps. Set event-time.column to `ts`",
        "column: id | The column `id` is a number. Set event-time.unit",
        "column: email | write.metadata.metrics.column.email",
        "column: ts, per: email | `email` is not an identity partition field of the table. Set event-time.per to `region`",
        "complete: day | Set event-time.column to `ts`",
        "zone: UTC | no commit has a Kafka Connect watermark. Set event-time.column"
      })
  void aRuleThatDoesNotFitIsUnknownAndLeavesTheOtherSignalsAlone(String keys, String message) {
    watch("freshness: {max-age: 2h}\nnulls: on\nevent-time: {max-age: 6h, " + keys + "}");

    loadNow("eu");

    assertThat(report().verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(report().unknownBecause()).contains(message);
    assertThat(NullsReport.of(watched.status(), watched.details()).shares())
        .containsEntry("email", 0.0);
    assertThat(watched.minutes(180).story()).containsExactly("05-04T02:00 opened stale");
  }

  @Test
  void tooManyValuesAreUnknown() {
    watch(PER_REGION);

    loadNow(
        IntStream.rangeClosed(0, 1_000).mapToObj(number -> "r" + number).toArray(String[]::new));

    assertThat(report().verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(report().unknownBecause())
        .contains("1,000 values", "Set event-time.per to a field with fewer values");
  }

  @Test
  void aManifestThatCannotBeReadResolvesNothing() {
    watch(SIX_HOURS);
    loadNow("eu").days(1);

    watched.unseen(table -> events.append(events.row(watched.now(), "eu")));
    String manifest =
        events.iceberg().currentSnapshot().dataManifests(events.iceberg().io()).get(0).path();
    Uncheck.run(() -> Files.writeString(Path.of(manifest), "damaged"));

    assertThat(watched.read().story()).containsExactly("05-04T06:00 opened late_data");
    assertThat(report().unknownBecause())
        .contains(manifest + " is not a manifest that bergwatch can read");
  }

  @ParameterizedTest
  @CsvSource({
    "kafka.connect.valid-through-ts, 2026-05-04T00:00Z",
    "kafka.connect.vtts, 1777852800000"
  })
  void withNoColumnTheWatermarkCounts(String key, String value) {
    watch("event-time: {max-age: 6h}");
    watched.commit(
        table ->
            events.append(
                events.iceberg().newAppend().set(key, value), List.of(events.row(START, "eu"))));

    assertThat(report().watermark()).isEqualTo(START);
    watched.minutes(60).commit(table -> events.compact(file -> true));
    assertThat(watched.days(1).story()).containsExactly("05-04T06:00 opened late_data");
    assertThat(watched.summary()).startsWith("its watermark is at 2026-05-04 00:00 UTC");
  }

  @Test
  void autoLearnsTheUsualDelayAndNotThatOfAStuckJob() {
    watch("event-time: {column: ts, max-age: auto}");
    Instant newest = START;
    for (int hour = 0; hour < 30; hour++) {
      newest = hour <= 24 ? watched.now().minus(Duration.ofHours(3)) : newest;
      load(newest, "eu");
      assertThat(report().verdict() == Verdict.UNKNOWN).isEqualTo(hour < 5);
      watched.minutes(60);
    }

    assertThat(watched.story()).containsExactly("05-05T03:00 opened late_data");
    assertThat(watched.summary()).contains("the limit learned from its past is 6 h");
  }

  @Test
  void aMissingDayIsAnIncidentUntilItIsLoaded() {
    watch("event-time: {column: ts, complete: day}");
    loadNow("eu").days(2);
    loadNow("eu").minutes(60);
    load(START.plus(Duration.ofDays(1)), "eu");

    assertThat(watched.story())
        .containsExactly("05-06T00:00 opened missing_data", "05-06T01:00 recovered missing_data");
    assertThat(watched.summary()).startsWith("no rows for 1 day of `ts`: 2026-05-05");
  }

  @Test
  void anAcceptedGapStaysQuietAndANewOneDoesNot() {
    watch("event-time: {column: ts, complete: day}");
    loadNow("eu").days(2);
    loadNow("eu").accept().days(2);
    loadNow("eu");

    assertThat(watched.story())
        .containsExactly(
            "05-06T00:00 opened missing_data",
            "05-06T00:00 accepted missing_data",
            "05-08T00:00 opened missing_data");
    assertThat(watched.openSummary()).startsWith("no rows for 1 day of `ts`: 2026-05-07");
  }

  @Test
  void aGapThatLeavesTheLookbackHasNotRecovered() {
    watch("event-time: {column: ts, complete: day, lookback: 3}");
    loadNow("eu").days(2);
    for (int day = 0; day < 5; day++) {
      loadNow("eu").days(1);
    }

    assertThat(watched.story())
        .containsExactly("05-06T00:00 opened missing_data", "05-09T00:00 expired missing_data");
  }

  @Test
  void onlyThirtyFivePeriodsCountByDefault() {
    watch("event-time: {column: ts, complete: hour}");
    loadNow("eu").days(2);
    loadNow("eu");

    assertThat(report().missing())
        .hasSize(35)
        .startsWith("2026-05-04T13")
        .endsWith("2026-05-05T23");
  }

  @Test
  void weekendsAndHolidaysNeedNoRowsAndDaysBeginInTheRulesZone() {
    watch(
        "event-time: {column: ts, complete: day, days: MON-FRI, skip: [2026-05-08], zone: America/New_York}");
    // Midnight in UTC is the evening before in New York.
    loadNow("eu").days(4);
    loadNow("eu").days(5);
    loadNow("eu");

    assertThat(report().missing())
        .containsExactly("2026-05-04", "2026-05-05", "2026-05-06", "2026-05-11");
  }

  @Test
  void aDayThatIsDeletedAndLoadedAgainWithinSettleOpensNothing() {
    watch("event-time: {column: ts, complete: day, settle: 15m}");
    for (int day = 0; day < 3; day++) {
      loadNow("eu").days(1);
    }
    Instant middle = START.plus(Duration.ofDays(1));

    watched.commit(table -> events.delete(row -> row.time().equals(middle))).minutes(10);
    load(middle, "eu")
        .minutes(60)
        .commit(table -> events.delete(row -> row.time().equals(middle)))
        .minutes(60);

    assertThat(watched.story()).containsExactly("05-07T01:25 opened missing_data");
  }

  private void watch(String rule) {
    watch(rule, spec -> spec.identity("region"));
  }

  private void watch(String rule, UnaryOperator<PartitionSpec.Builder> partitions) {
    events = new EventTable(directory, partitions, Map.of(), START);
    watched = new WatchedTable(shape, events.local, rule);
  }

  private WatchedTable loadNow(String... regions) {
    return load(watched.now(), regions);
  }

  private WatchedTable load(Instant time, String... regions) {
    return watched.commit(
        table ->
            events.append(
                Stream.of(regions).map(region -> events.row(time, region)).toArray(Row[]::new)));
  }

  private EventTimeReport report() {
    return EventTimeReport.of(watched.status(), watched.details(), true, watched.now());
  }
}
