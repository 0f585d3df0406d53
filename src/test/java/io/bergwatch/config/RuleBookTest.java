package io.bergwatch.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Schedule;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.freshness.Expectation;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.signal.freshness.FreshnessRule;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.uniform.UniformRule;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;

class RuleBookTest {
  private static final TableName LEDGER = TableName.parse("lake.finance.ledger");

  private static Policy layered(String first, String second) {
    return TestConfiguration.of(
            "rules:\n- {match: 'lake.**', %s}\n- {match: 'lake.finance.*', %s}"
                .formatted(first, second))
        .policyFor(LEDGER);
  }

  @Test
  void anEmptyFileGivesTheDefaults() {
    assertThat(TestConfiguration.of("# nothing yet").policyFor(LEDGER))
        .isEqualTo(TestConfiguration.DEFAULT_POLICY);
  }

  @Test
  void aLaterRuleOverridesKeyByKey() {
    Policy policy =
        layered(
            "team: a, branch: audit, freshness: {max-age: 1h, clock: commit}",
            "team: b, freshness: {max-age: 2h}");

    assertThat(List.of(policy.alerting().team(), policy.branch())).containsExactly("b", "audit");
    assertThat(policy.rule(FreshnessRule.KEY))
        .isEqualTo(
            new FreshnessRule(
                new Expectation.MaxAge(Duration.ofHours(2)), FreshnessClock.COMMIT, null));
  }

  @Test
  void dueAndMaxAgeReplaceEachOther() {
    String due = "freshness: {due: '@daily'}";
    String maxAge = "freshness: {max-age: {warning: 1h, critical: 2h}}";

    assertThat(layered(due, maxAge).rule(FreshnessRule.KEY).expectation())
        .isInstanceOf(Expectation.MaxAge.class);
    assertThat(layered(maxAge, due).rule(FreshnessRule.KEY).expectation())
        .isInstanceOf(Expectation.Due.class);
    assertThat(layered(maxAge, due).rule(FreshnessRule.KEY).criticalAfter()).isNull();
  }

  @Test
  void aNewScheduleKeepsTheZoneAndSpanOfAnEarlierRule() {
    Policy policy =
        layered(
            "freshness: {due: '@daily', within: 6h, zone: Asia/Tokyo}",
            "freshness: {due: '0 7 * * *'}");

    assertThat(policy.rule(FreshnessRule.KEY).expectation())
        .isEqualTo(
            new Expectation.Due(
                new Schedule("0 7 * * *", ZoneId.of("Asia/Tokyo"), List.of()),
                Duration.ofHours(6)));
  }

  @Test
  void aLaterRuleCanTakeBackWhatAnEarlierOneSet() {
    assertThat(layered("freshness: {max-age: 1h}", "freshness: off").rule(FreshnessRule.KEY))
        .isNull();
    assertThat(layered("freshness: off", "freshness: {max-age: 1h}").rule(FreshnessRule.KEY))
        .isNotNull();
    assertThat(layered("uniform: off", "uniform: {max-lag: 1h}").rule(UniformRule.KEY).enabled())
        .isTrue();
    assertThat(
            layered("uniform: {max-versions: 5}", "uniform: {max-versions: none}")
                .rule(UniformRule.KEY)
                .maxVersions())
        .isNull();
    assertThat(
            layered("drift: {breaking: added}", "drift: {harmless: added}")
                .rule(DriftRule.KEY)
                .breaking())
        .isEmpty();
  }

  @Test
  void aRuleLeavesOutWhatItExcludes() {
    assertThat(layered("team: a", "team: b, exclude: '**.ledger'").alerting().team())
        .isEqualTo("a");
  }

  @Test
  void flagsActAsALastRuleForEveryTable() {
    Flags flags =
        new Flags(
            List.of(),
            Duration.ofSeconds(1),
            "5m",
            Duration.ofMinutes(2),
            "http://127.0.0.1:9/never",
            Flags.EVERYTHING);

    Policy policy =
        TestConfiguration.of(Sample.text().getBytes(UTF_8), flags, Sample.ENVIRONMENT)
            .policyFor(LEDGER);

    assertThat(policy.pollInterval()).hasSeconds(1);
    assertThat(policy.rule(FreshnessRule.KEY).expectation())
        .isEqualTo(new Expectation.MaxAge(Duration.ofMinutes(5)));
    assertThat(policy.rule(UniformRule.KEY).maxLag()).hasMinutes(2);
    assertThat(policy.alerting().receivers()).containsExactly("chat", "pager", "webhook");
  }

  @Test
  void warnsOfEachPatternThatMatchesNothing() {
    Configuration read =
        TestConfiguration.of("rules:\n- match: 'lake.**'\n- match: [lake.finance.*, 'lake.*']");

    assertThat(read.unmatchedRules(List.of(LEDGER)))
        .singleElement()
        .asString()
        .contains("rule 2", "bergwatch.yaml:3", "'lake.*' matches no table");
  }
}
