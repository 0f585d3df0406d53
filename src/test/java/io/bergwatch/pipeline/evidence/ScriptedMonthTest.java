package io.bergwatch.pipeline.evidence;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.offset;

import io.bergwatch.Golden;
import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.evidence.report.EvidenceReader;
import io.bergwatch.evidence.report.Figures;
import io.bergwatch.evidence.report.PeriodReport;
import io.bergwatch.evidence.report.ReportCsv;
import io.bergwatch.evidence.report.ReportQuery;
import io.bergwatch.evidence.report.ReportWords;
import io.bergwatch.evidence.store.Layouts;
import io.bergwatch.evidence.store.TestEvidence;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.Action;
import io.bergwatch.pipeline.lineage.SimulatedLake;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * October 2026 in London, which has 745 hours, through the real engine, recorder, tables and
 * report. The expected figures are worked out from the script in {@link #play}.
 */
class ScriptedMonthTest {
  private static final ZoneId LONDON = ZoneId.of("Europe/London");
  private static final long HOUR = 3_600;

  /** The service is away for three hours, and last looked half a minute before. */
  private static final long UNOBSERVED = 3 * HOUR + 30;

  private static final long OBSERVED = 745 * HOUR - UNOBSERVED;

  private static final String RULES =
      """
      - {match: lake.db.raw, team: ingest, freshness: {max-age: %s}, objective: 98%%}
      - {match: lake.db.mart, team: "=bi", freshness: {max-age: 3h}, depends-on: lake.db.raw, objective: 99.5%%}
      - match: lake.db.ledger
        team: finance
        freshness: {due: "0 7 * * *", within: 6h, zone: Europe/London}
        maintenance: {from: 2026-10-10T02:00, until: 2026-10-10T04:00}
      """;

  private static EvidenceReader evidence;

  @BeforeAll
  static void play(@TempDir Path folder) {
    SimulatedLake lake = new SimulatedLake(RULES.formatted("2h"), 1);
    StateRecorder recorder = new StateRecorder(lake.model);
    Feed.Batch<Layouts.Recorded> states = new Feed.Batch<>(null);
    Stream.of("raw", "mart", "ledger", "scratch")
        .forEach(table -> lake.loadAt(at("09-30T20:00"), table));
    for (Instant now = at("09-30T20:00");
        now.isBefore(at("11-01T01:00"));
        now = now.plusSeconds(30)) {
      load(lake, now);
      if (now.equals(at("10-15T00:00"))) {
        lake.configure(RULES.formatted("90m"));
      }
      if (now.equals(at("10-24T06:21"))) {
        lake.send(
            new Event.Command(
                "lake.db.ledger",
                lake.incidentOf("ledger").id(),
                null,
                Action.of(Action.Kind.ACKNOWLEDGE, now, "")));
      }
      if (!within(now, "10-17T12:00", "10-17T15:00")) {
        if (now.getEpochSecond() % 60 == 0) {
          lake.pollAt(now, within(now, "10-12T12:00", "10-12T13:00") ? Set.of("ledger") : Set.of());
        }
        Feed.addStates(
            StoredFormats.STATE_BATCH.decode(
                StoredFormats.STATE_BATCH.encode(recorder.scan(lake.configuration(), now))),
            states);
      }
    }
    EvidenceSettings settings = TestEvidence.in(folder);
    TestEvidence.append(settings, Layouts.GAPS, states.gaps, states.through);
    TestEvidence.append(settings, Layouts.TABLE_STATES, states.rows, states.through);
    TestEvidence.append(settings, Layouts.INCIDENTS, lake.transitions, states.through);
    evidence = new EvidenceReader(() -> Optional.of(settings));
  }

  /**
   * raw loads on the hour, and mart ten minutes later if raw did. ledger loads at five by London's
   * clocks.
   */
  private static void load(SimulatedLake lake, Instant now) {
    boolean sourceDown =
        within(now, "10-06T09:00", "10-06T14:00") || within(now, "10-20T09:00", "10-20T14:00");
    long second = now.getEpochSecond() % HOUR;
    if (second == 0 && !sourceDown) {
      lake.loadAt(now, "raw");
    }
    if (second == 600 && !sourceDown && !within(now, "10-27T09:00", "10-27T13:00")) {
      lake.loadAt(now, "mart");
    }
    if (second == 0
        && now.atZone(LONDON).getHour() == 5
        && !within(now, "10-24T00:00", "10-26T00:00")) {
      lake.loadAt(now, "ledger");
    }
  }

  @Test
  void eachTableIsJudgedByTheRuleOfItsTime() {
    Map<String, Figures> tables = byName(report("by", "table").rows());

    // From 10:00 to 14:00 under the first rule, and from 09:30 under the second.
    long raw = 4 * HOUR + 9 * HOUR / 2;
    assertThat(tables.get("lake.db.raw").seconds())
        .isEqualTo(new Figures.Seconds(OBSERVED - raw, raw, 0, 0, 0, UNOBSERVED, 0, 0));
    assertThat(tables.get("lake.db.raw").rules())
        .containsExactly("expected every 2 h", "expected every 1 h 30 min");
    assertThat(tables.get("lake.db.raw").budgetLeft())
        .isCloseTo(1 - raw / (0.02 * OBSERVED), offset(1e-9));
    // Twice from 11:10 to 14:10 behind raw, and once until 13:10 by itself.
    assertThat(tables.get("lake.db.mart").seconds())
        .isEqualTo(
            new Figures.Seconds(OBSERVED - 8 * HOUR, 2 * HOUR, 6 * HOUR, 0, 0, UNOBSERVED, 0, 0));
    assertThat(tables.get("lake.db.mart").budgetLeft())
        .isCloseTo(1 - 8 * HOUR / (0.005 * OBSERVED), offset(1e-9));
    // From Saturday 07:00 to Monday 05:00, with an hour that came twice.
    assertThat(tables.get("lake.db.ledger").seconds())
        .isEqualTo(
            new Figures.Seconds(
                OBSERVED - 50 * HOUR, 47 * HOUR, 0, 2 * HOUR, HOUR, UNOBSERVED, 0, 0));
    assertThat(tables.get("lake.db.ledger").freshShare())
        .isEqualTo((double) (OBSERVED - 50 * HOUR) / (OBSERVED - 3 * HOUR));
    assertThat(tables.get("lake.db.scratch").seconds())
        .isEqualTo(new Figures.Seconds(0, 0, 0, 0, 0, 0, 0, 745 * HOUR));
    assertThat(tables.get("lake.db.scratch").freshShare()).isNull();
  }

  @Test
  void teamsHaveTheirDeadlinesIncidentsAndTimes() {
    PeriodReport report = report("by", "team");
    Figures finance = byName(report.rows()).get("finance");

    assertThat(report.rows())
        .map(row -> row.name() + " " + row.deadlinesMissed() + " " + row.incidents())
        .containsExactly(
            "finance 2 {stale=1, unreadable=1}",
            "ingest 2 {stale=2}",
            "=bi 3 {stale=3}",
            "null 0 {}");
    // The first poll after 07:00 opened it.
    assertThat(finance.timeToAcknowledge().medianSeconds()).isCloseTo(20 * 60, offset(1.0));
    assertThat(finance.timeToResolve().maxSeconds()).isCloseTo(47 * HOUR - 60, offset(1.0));
    assertThat(report.worstTables())
        .map(Figures::name)
        .containsExactly("lake.db.ledger", "lake.db.raw", "lake.db.mart");
    Golden.assertMatches("report.csv", ReportCsv.of(report).replace("\r", ""));
    assertThat(ReportCsv.of(report)).contains("\r\n'=bi,");
  }

  @Test
  void theTrendGoesByLocalDays() {
    Map<String, Figures> days = byName(report("team", "finance").trend());

    assertThat(days).hasSize(31);
    assertThat(Stream.of("23", "24", "25", "26").map(day -> days.get("2026-10-" + day)))
        .map(
            day ->
                day.seconds().fresh() / HOUR
                    + " fresh, "
                    + day.seconds().stale() / HOUR
                    + " stale, "
                    + day.deadlinesMissed())
        .containsExactly(
            "24 fresh, 0 stale, 0",
            "7 fresh, 17 stale, 1",
            "0 fresh, 25 stale, 1",
            "19 fresh, 5 stale, 0");
  }

  @Test
  void aSpanMayBeginInAGapAndEndAfterTheEvidence() {
    PeriodReport inGap =
        evidence.report(
            ReportQuery.parse(
                Map.of(
                    "from", "2026-10-17T13:00:00Z", "to", "2026-10-17T16:00:00Z", "team", "ingest"),
                Instant.EPOCH));
    PeriodReport atEnd =
        evidence.report(
            ReportQuery.parse(Map.of("month", "2026-11", "team", "ingest"), Instant.EPOCH));

    assertThat(inGap.total().seconds())
        .isEqualTo(new Figures.Seconds(HOUR, 0, 0, 0, 0, 2 * HOUR, 0, 0));
    assertThat(atEnd.total().seconds().fresh()).isEqualTo(HOUR - 30);
    assertThat(atEnd.caveats())
        .containsExactly(
            "The evidence ends at 2026-11-01 00:59 UTC, and later time is not counted.");
  }

  private static PeriodReport report(String parameter, String value) {
    return evidence.report(
        ReportQuery.parse(
            Map.of("month", "2026-10", "zone", LONDON.getId(), parameter, value), Instant.EPOCH));
  }

  private static Map<String, Figures> byName(List<Figures> rows) {
    return rows.stream().collect(toMap(ReportWords::name, row -> row));
  }

  private static boolean within(Instant now, String from, String until) {
    return !now.isBefore(at(from)) && now.isBefore(at(until));
  }

  private static final Map<String, Instant> TIMES = new HashMap<>();

  private static Instant at(String utc) {
    return TIMES.computeIfAbsent(utc, text -> Instant.parse("2026-" + text + ":00Z"));
  }
}
