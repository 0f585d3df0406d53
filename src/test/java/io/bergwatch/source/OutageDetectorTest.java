package io.bergwatch.source;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.event.Outage;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutageDetectorTest {
  private static final Instant START = Instant.parse("2026-03-02T06:00:00Z");

  private final OutageDetector detector = new OutageDetector(null);

  @ParameterizedTest(name = "{1} of {0} tables fail {2} times as {3}: {4}")
  @CsvSource({
    "100, 51, 1, DENIED, true",
    "100, 50, 9, DENIED, false",
    "2, 2, 9, CORRUPT, false",
    "3, 3, 1, CORRUPT, true",
    "1, 1, 1, UNREACHABLE, true",
    "100, 9, 9, SERVER_ERROR, false",
    "100, 10, 2, SERVER_ERROR, true",
    "100000, 500, 1, TIMEOUT, false"
  })
  void tellsOneCauseFromMany(int tables, int failing, int times, Reason reason, boolean outage) {
    watch(tables);
    for (int i = 0; i < failing * times; i++) {
      detector.failed(table(i % failing), problem(reason), START);
    }

    assertThat(detector.explaining(problem(reason), START) != null).isEqualTo(outage);
  }

  @Test
  void everyTableFailingIsAnOutageWhateverTheReasons() {
    watch(3);
    detector.failed(table(0), problem(Reason.DENIED), START);
    detector.failed(table(1), problem(Reason.NOT_FOUND), START);
    assertThat(detector.outage(START, START)).isNull();

    detector.failed(table(2), problem(Reason.CORRUPT), START);
    assertThat(detector.outage(START, START)).isNotNull();
  }

  @Test
  void aCatalogThatServesNothingIsAnOutageFromItsFirstRefusal() {
    watch(5_000);
    detector.throttled(problem(Reason.THROTTLED), START);
    detector.failed(table(0), problem(Reason.TIMEOUT), START.plusSeconds(20));

    assertThat(detector.outage(START.plusSeconds(29), START)).isNull();
    assertThat(detector.outage(START.plusSeconds(30), START).since()).isEqualTo(START);
    detector.loaded(table(1));
    assertThat(detector.outage(START.plusSeconds(31), START)).isNull();
  }

  @Test
  void anOutageThatWasReportedBeforeARestartStandsUntilALoadSucceeds() {
    Outage reported = new Outage(problem(Reason.UNREACHABLE), START, Duration.ofHours(1), true);
    OutageDetector restarted = new OutageDetector(reported);
    restarted.watch(Set.of(table(0)), true, Duration.ofSeconds(30));

    restarted.listed();
    assertThat(restarted.outage(START.plusSeconds(5), START))
        .isEqualTo(new Outage(reported.problem(), START, Duration.ZERO, true));

    restarted.loaded(table(0));
    assertThat(restarted.outage(START.plusSeconds(6), START)).isNull();
  }

  @Test
  void onlyTheTimeBetweenFailuresWithNoPauseCounts() {
    watch(1);
    Instant anHourLater = START.plusSeconds(3_600);
    detector.failed(table(0), problem(Reason.TIMEOUT), START);
    detector.outage(START, START);
    detector.failed(table(0), problem(Reason.TIMEOUT), START.plusSeconds(5));
    assertThat(detector.outage(anHourLater, START).observedFor()).hasSeconds(5);

    detector.failed(table(0), problem(Reason.TIMEOUT), anHourLater.plusSeconds(2));
    assertThat(detector.outage(anHourLater.plusSeconds(3), anHourLater).observedFor())
        .hasSeconds(2);
  }

  @Test
  void oneGoodLoadDoesNotEndAnOutageWhileManyTablesFail() {
    watch(1_000);
    IntStream.range(0, 20)
        .forEach(number -> detector.failed(table(number), problem(Reason.THROTTLED), START));
    assertThat(detector.outage(START.plusSeconds(30), START).total()).isTrue();

    detector.loaded(table(999));

    assertThat(detector.outage(START.plusSeconds(31), START).total()).isFalse();
  }

  private void watch(int tables) {
    detector.watch(
        IntStream.range(0, tables).mapToObj(OutageDetectorTest::table).collect(toSet()),
        true,
        Duration.ofSeconds(30));
    detector.listed();
  }

  private static TableName table(int number) {
    return new TableName("lake", List.of(), "t" + number);
  }

  private static Problem problem(Reason reason) {
    return new Problem(reason, "It failed.");
  }
}
