package io.bergwatch.pipeline.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.incident.Cause;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.lineage.Run;
import io.bergwatch.model.policy.Severity;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case runs with several orders of polls. */
@ParameterizedClass
@ValueSource(longs = {1, 2, 3})
class CausesTest {
  private static final String ALL =
      "- {match: '**', notify: [chat, pager], freshness: {max-age: 30m}}\n";
  private static final String CHAIN = ALL + reads("b", "a") + reads("c", "b");

  @Parameter long seed;

  @Test
  void theRootPagesAndTheOthersWait() {
    SimulatedLake lake =
        lake(CHAIN + rule("b", "team: bi") + rule("c", "team: ml"), "a", "b", "c").minutes(35);

    assertThat(lake.open()).containsExactly("a pages", "b waits on a", "c waits on a");
    assertThat(lake.paged()).containsExactly("a");
    assertThat(lake.incidentOf("c").causedBy())
        .isEqualTo(new Cause(SimulatedLake.name("a"), lake.incidentOf("a").id()));
    assertThat(lake.incidentOf("c").summary())
        .endsWith(
            "It is waiting on `lake.db.a`, which has had no new rows since 2026-05-04 00:00 UTC");
    assertThat(lake.incidentOf("a").summary())
        .endsWith("It feeds 2 tables (teams bi, ml), and has left 2 stale");
  }

  @Test
  void aTighterLimitDownstreamOpensTheRootsOneIncidentEarly() {
    SimulatedLake lake =
        lake(CHAIN + rule("c", "freshness: {max-age: 10m}"), "a", "b", "c").minutes(12);
    assertThat(lake.open()).containsExactly("a pages", "c waits on a");
    assertThat(lake.incidentOf("a").summary())
        .startsWith(
            "no new rows since 2026-05-04 00:00 UTC, which has made tables downstream miss");

    lake.minutes(25);

    assertThat(lake.open()).containsExactly("a pages", "b waits on a", "c waits on a");
    assertThat(lake.paged()).containsExactly("a");
  }

  @Test
  void aRootWithNoRuleAndNobodyToNotifyReachesThoseDownstream() {
    SimulatedLake lake =
        lake(
                CHAIN + rule("a", "freshness: off, notify: []") + rule("c", "severity: critical"),
                "a",
                "b",
                "c")
            .minutes(35);

    assertThat(lake.open()).containsExactly("a pages", "b waits on a", "c waits on a");
    assertThat(lake.incidentOf("a").receivers()).containsExactly("chat", "pager");
    assertThat(lake.incidentOf("a").severity()).isEqualTo(Severity.CRITICAL);
    assertThat(lake.minutes(2, "a", "b", "c").open()).isEmpty();
  }

  @Test
  void aRootThatWakesNobodyGetsThePagerOfATableThatWould() {
    SimulatedLake lake =
        lake(CHAIN + rule("a", "notify: chat, freshness: {max-age: 10m}"), "a", "b", "c")
            .minutes(12);
    assertThat(lake.incidentOf("a").receivers()).containsExactly("chat");

    lake.minutes(25);

    assertThat(lake.incidentOf("a").receivers()).containsExactly("chat", "pager");
    assertThat(lake.paged()).containsExactly("a");
  }

  @Test
  void aRootInAMaintenanceWindowHoldsNoPageBack() {
    SimulatedLake lake =
        lake(
                ALL
                    + reads("b", "a")
                    + rule("a", "maintenance: {from: 2026-05-04T00:00, until: 2026-05-05T00:00}"),
                "a",
                "b")
            .minutes(35);

    assertThat(lake.open()).containsExactly("b pages for a");
  }

  @Test
  void aTableThatDoesNotFollowItsRootsRecoveryPagesAfterItsOwnLimit() {
    SimulatedLake lake = lake(CHAIN, "a", "b", "c").minutes(35).minutes(28, "a");
    assertThat(lake.open()).containsExactly("b waits on a", "c waits on a");

    lake.minutes(5, "a");

    assertThat(lake.open()).containsExactly("b pages", "c waits on b");
    assertThat(lake.incidentOf("b").summary())
        .contains("All its inputs have newer data, so its own job is at fault");
    assertThat(lake.paged()).containsExactly("a", "b");
  }

  @Test
  void aPipelineThatCatchesUpInTurnPagesNobodyElse() {
    SimulatedLake lake =
        lake(CHAIN, "a", "b", "c")
            .minutes(35)
            .minutes(20, "a")
            .minutes(20, "a", "b")
            .minutes(1, "a", "b", "c");

    assertThat(lake.open()).isEmpty();
    assertThat(lake.paged()).containsExactly("a");
  }

  @Test
  void aTableWithFreshInputsBlamesItsOwnFailedRun() {
    SimulatedLake lake =
        lake(ALL, "a", "b")
            .report(Run.State.COMPLETED, null, List.of("a"), "b")
            .minutes(1, "a", "b")
            .report(Run.State.FAILED, "Out of memory", List.of("a"), "b")
            .minutes(35, "a");

    assertThat(lake.open()).containsExactly("b pages");
    assertThat(lake.transitions.get(0).incident().summary())
        .contains(
            "its own job is at fault. Run run-",
            "of `build_b` failed at 2026-05-04 00:02 UTC: Out of memory");
  }

  @Test
  void anInputThatRarelyChangesIsNoCause() {
    SimulatedLake lake =
        lake(
                ALL
                    + reads("join", "facts", "countries")
                    + reads("copy", "countries")
                    + rule("countries", "freshness: off"),
                "countries")
            .minutes(60, "facts", "join", "copy")
            .minutes(35, "facts");

    assertThat(lake.open()).containsExactly("copy pages", "join pages");
  }

  @Test
  void anInputThatHasLongBeenStaleHidesNoNewFailure() {
    SimulatedLake lake =
        lake(ALL + reads("join", "facts", "legacy"), "legacy")
            .minutes(90, "facts", "join")
            .minutes(35, "facts");

    assertThat(lake.open()).containsExactly("join pages", "legacy pages");
  }

  @Test
  void aJoinWaitsOnTheOneInputThatStopped() {
    SimulatedLake lake =
        lake(ALL + reads("join", "facts", "orders"), "facts", "orders", "join")
            .minutes(35, "facts");

    assertThat(lake.open()).containsExactly("join waits on orders", "orders pages");
  }

  @Test
  void aTableThatHadSomethingToLoadPagesAlthoughItsInputIsStale() {
    assertThat(lake(ALL + reads("b", "a"), "b", "a").minutes(35).open())
        .containsExactly("a pages", "b pages");
  }

  @Test
  void aDroppedTableIsARoot() {
    SimulatedLake lake = lake(CHAIN, "a", "b", "c").drop("a").minutes(35);

    assertThat(lake.open()).containsExactly("a pages", "b waits on a", "c waits on a");
    assertThat(lake.incidentOf("a").kind()).isEqualTo(IncidentKind.DROPPED);
  }

  @Test
  void aDropThatOpensNoIncidentHoldsNoPageBack() {
    SimulatedLake lake =
        lake(ALL + reads("b", "a") + rule("a", "dropped: {after: 7d}"), "a", "b")
            .drop("a")
            .minutes(36);

    assertThat(lake.open()).containsExactly("b pages for a");
  }

  @Test
  void cyclesSelfReadsAndDiamondsHaveOneRoot() {
    String rules =
        ALL + reads("a", "d", "a") + reads("b", "a") + reads("c", "a") + reads("d", "b", "c");

    assertThat(lake(rules, "a", "b", "c", "d").minutes(35).open())
        .containsExactly("a pages", "b waits on a", "c waits on a", "d waits on a");
  }

  @Test
  void whatIsAlreadyStaleAtFirstSightHasItsCauseToo() {
    SimulatedLake lake =
        new SimulatedLake(CHAIN, seed).load("a", "b", "c").skip(Duration.ofHours(1)).minutes(1);

    assertThat(lake.open()).containsExactly("a pages", "b waits on a", "c waits on a");
    assertThat(lake.model.openIncidents()).allMatch(Incident::preexisting);
  }

  @Test
  void removingAnEdgeReleasesThePage() {
    SimulatedLake lake = lake(CHAIN, "a", "b", "c").minutes(35);

    lake.configure(ALL);

    assertThat(lake.minutes(1).open()).containsExactly("a pages", "b pages", "c pages");
  }

  @Test
  void anEdgeThatIsNoLongerReportedLapses() {
    SimulatedLake lake =
        lake(ALL, "a", "b", "c")
            .report(Run.State.COMPLETED, null, List.of("a", "b"), "c")
            .minutes(1);
    assertThat(lake.lineage.graph().edges()).isEqualTo(2);

    lake.skip(Duration.ofDays(9)).report(Run.State.COMPLETED, null, List.of("b"), "c").minutes(1);
    assertThat(lake.lineage.graph().upstream(SimulatedLake.name("c")))
        .containsExactly(SimulatedLake.name("b"));

    lake.skip(Duration.ofDays(36)).minutes(1);
    assertThat(lake.model.learnedLineage().all()).isEmpty();
    assertThat(lake.open()).containsExactly("a pages", "b pages", "c pages");
  }

  private SimulatedLake lake(String rules, String... loaded) {
    return new SimulatedLake(rules, seed).load(loaded).minutes(1);
  }

  static String reads(String table, String... inputs) {
    return rule(table, "depends-on: " + Stream.of(inputs).map(SimulatedLake::name).toList());
  }

  static String rule(String table, String keys) {
    return "- {match: lake.db.%s, %s}\n".formatted(table, keys);
  }
}
