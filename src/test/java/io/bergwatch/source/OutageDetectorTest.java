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

    assertThat(detector.explains(problem(reason), START)).isEqualTo(outage);
  }

  @Test
  void everyTableFailingIsAnOutageWhateverTheReasons() {
    watch(3);
    detector.failed(table(0), problem(Reason.DENIED), START);
    detector.failed(table(1), problem(Reason.NOT_FOUND), START);
    assertThat(detector.outage(START)).isNull();

    detector.failed(table(2), problem(Reason.CORRUPT), START);
    assertThat(detector.outage(START)).isNotNull();
  }

  @Test
  void aCatalogThatServesNothingIsAnOutageFromItsFirstRefusal() {
    watch(5_000);
    detector.refused(problem(Reason.THROTTLED), START);
    detector.failed(table(0), problem(Reason.TIMEOUT), START.plusSeconds(20));

    assertThat(detector.outage(START.plusSeconds(29))).isNull();
    assertThat(detector.outage(START.plusSeconds(30)).since()).isEqualTo(START);
    detector.succeeded(table(1));
    assertThat(detector.outage(START.plusSeconds(31))).isNull();
  }

  @Test
  void anOutageThatWasReportedBeforeARestartStandsUntilSomethingSucceeds() {
    Outage reported = new Outage(problem(Reason.UNREACHABLE), START);
    OutageDetector restarted = new OutageDetector(reported);
    restarted.watch(Set.of(), Duration.ofDays(1));

    assertThat(restarted.outage(START.plusSeconds(5))).isEqualTo(reported);
    restarted.answered();
    assertThat(restarted.outage(START.plusSeconds(6))).isNull();
  }

  private void watch(int tables) {
    detector.watch(
        IntStream.range(0, tables).mapToObj(OutageDetectorTest::table).collect(toSet()),
        Duration.ofSeconds(30));
    detector.answered();
  }

  private static TableName table(int number) {
    return new TableName("lake", List.of(), "t" + number);
  }

  private static Problem problem(Reason reason) {
    return new Problem(reason, "It failed.");
  }
}
