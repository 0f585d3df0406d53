package io.bergwatch.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.RuleProperties;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.Warning;
import io.bergwatch.support.yaml.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Included files, teams and table properties. */
class OwnersTest {
  private static final TableName ORDERS = TableName.parse("lake.sales.orders");
  private static final String CENTRAL =
      """
      receivers: {ops: &hook {type: webhook, url: "http://127.0.0.1:9"}, chat: *hook}
      teams: {sales: {notify: chat, severity: critical, objective: 99%}}
      rules:
        - {match: "**", notify: ops, freshness: {max-age: 1d}}
        - {match: "**.scratch", notify: [], severity: info}
      """;

  @TempDir Path folder;

  @Test
  void aTeamsFileOverridesTheMainOneAndIsFollowed() throws IOException {
    Path team = Files.createDirectory(folder.resolve("teams")).resolve("sales.yaml");
    ConfigurationSource source = open(CENTRAL + "include: teams/*.yaml");
    Files.writeString(folder.resolve("teams/.sales.yaml"), "an editor's copy");

    Files.writeString(
        team, "rules: [{match: 'lake.sales.*', team: sales, freshness: {max-age: 1h}}]");
    assertThat(source.reload()).isTrue();
    assertThat(explained(source.current(), Map.of()))
        .contains(
            "freshness.max-age 1h rule 1 (teams/sales.yaml:1)",
            "notify chat, ops rule 1 (bergwatch.yaml:4) and team sales (bergwatch.yaml:2)",
            "severity critical team sales (bergwatch.yaml:2)");
    assertThat(source.current().rulesFor(ORDERS, Map.of()).objective()).isEqualTo(0.99);
    assertThat(source.current().policyFor(TableName.parse("lake.sales.scratch")).alerting())
        .extracting(Alerting::receivers, Alerting::severity)
        .containsExactly(List.of(), Severity.INFO);

    Files.writeString(team, "teams: {sales: {}}");
    assertThat(source.reload()).isFalse();
    assertThat(source.problem()).contains("sales.yaml:1: 'sales' is also under teams at ");

    Files.delete(team);
    assertThat(source.reload()).isTrue();
    assertThat(source.current().policyFor(ORDERS).alerting().team()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      include: missing/*.yaml               | is no folder
      include: missing.yaml                 | does not exist
      include: "*/rules.yaml"               | only the name of a file may hold *
      include: catalogs.yaml                | catalogs.yaml:1: unknown key
      teams: {a: {notify: nobody}}          | no receiver is named
      teams: {a: {freshness: off}}          | unknown key
      table-properties: [runbook]           | runbook
      rules: [{match: a.*, required: on}]   | required needs whole names
      """)
  void aMistakeIsRefused(String yaml, String message) throws IOException {
    Files.writeString(folder.resolve("catalogs.yaml"), "catalogs: {}");

    assertThatThrownBy(() -> open(yaml))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining(message);
  }

  @Test
  void propertiesOverrideTheFileOnlyWhereTheyMay() throws IOException {
    Map<String, String> properties =
        Map.of(
            "team",
            "sales",
            "freshness.max-age.warning",
            "2 hours",
            "freshness.max-age.critical",
            "6h",
            "notify",
            "[chat]");

    assertThat(explained(open(CENTRAL + "table-properties: on").current(), properties))
        .contains(
            "team sales table property",
            "freshness.max-age warning 2h, critical 6h table property",
            "notify chat table property");
    assertThat(
            explained(open(CENTRAL + "table-properties: [bergwatch.team]").current(), properties))
        .contains("team sales table property", "freshness.max-age 1d rule 1 (bergwatch.yaml:4)");
    assertThat(open(CENTRAL).current().rulesFor(ORDERS, properties))
        .isEqualTo(open(CENTRAL).current().rulesFor(ORDERS, Map.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      freshness.max-age | soon                        | soon
      freshness.max-age | 24                          | unit
      freshness.max_age | 1h                          | did you mean
      freshness.due     | 0 77 * * *                  | is not a cron expression
      maxage            | 1h                          | there is no such key
      notify            | chta                        | no receiver is named
      notify            | https://hooks.example/s3cr3t | no address or reference
      severity          | ${env:s3cr3t}               | no address or reference
      contract          | /etc/passwd                 | does not let a table set it
      uniform.delta-log | /etc                        | does not let a table set it
      poll-interval     | 1ms                         | does not let a table set it
      """)
  void aBadPropertyIsAWarningAndTheCentralRuleStands(String key, String value, String cause)
      throws IOException {
    Configuration configuration = open(CENTRAL + "table-properties: on").current();
    RuleProperties properties = new RuleProperties();
    properties.add("bergwatch." + key, value);
    properties.add("bergwatch.hold-down", "5m");

    TableRules rules = configuration.rulesFor(ORDERS, properties.values());

    assertThat(rules.policy())
        .isEqualTo(configuration.rulesFor(ORDERS, Map.of("hold-down", "5m")).policy());
    assertThat(rules.warnings())
        .singleElement()
        .extracting(Warning::message)
        .asString()
        .contains("`bergwatch." + key + "`", cause);
    assertThat(properties.values().toString()).doesNotContain("s3cr3t");
  }

  @Test
  void aTeamThatIsNearlyAKnownOneIsAWarning() throws IOException {
    Configuration configuration = open(CENTRAL + "table-properties: on").current();

    assertThat(configuration.rulesFor(ORDERS, Map.of("team", "SALES")).warnings())
        .map(Warning::code)
        .containsExactly("unknown_team");
    assertThat(configuration.rulesFor(ORDERS, Map.of("team", "marketing")).warnings()).isEmpty();
  }

  private ConfigurationSource open(String yaml) throws IOException {
    return ConfigurationSource.open(
        Files.writeString(folder.resolve("bergwatch.yaml"), yaml),
        Flags.NONE,
        TestConfiguration.CHECKS);
  }

  private List<String> explained(Configuration configuration, Map<String, String> properties) {
    return configuration.explain(ORDERS, properties).settings().stream()
        .map(
            entry ->
                String.join(
                    " ", entry.key(), entry.value(), entry.origin().replace(folder + "/", "")))
        .toList();
  }
}
