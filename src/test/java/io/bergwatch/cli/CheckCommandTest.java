package io.bergwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.Golden;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.catalog.TestRestServer;
import io.bergwatch.source.history.RealTable;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import io.bergwatch.upgrade.ReleasedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckCommandTest {
  @TempDir Path lake;

  private static Run check(Object... arguments) {
    return Run.of(Stream.concat(Stream.of("check"), Stream.of(arguments)).toArray());
  }

  private static JsonNode tables(Run run) throws IOException {
    return Json.MAPPER.readTree(run.out()).get("tables");
  }

  private static Path real(String name) {
    return RealTable.ROOT.resolve(name);
  }

  @TestFactory
  Stream<DynamicTest> agreesWithTheWriterOfEveryRealTable() throws IOException {
    Map<String, JsonNode> reports = new HashMap<>();
    tables(check("--json", "--history", RealTable.ROOT))
        .forEach(table -> reports.put(table.get("table").asText(), table));
    assertThat(reports).hasSize(78);
    return RealTable.all().stream()
        .map(
            table ->
                DynamicTest.dynamicTest(
                    table.toString(),
                    () ->
                        table.assertMatches(
                            reports.get("tables." + table.toString().replace('/', '.')))));
  }

  @ParameterizedTest
  @CsvSource({"behind-3, uniform_lag, uniform_lag", "shrunk, incident, volume"})
  void aMaintenanceWindowHidesNoFinding(String name, String state, String kind, @TempDir Path lake)
      throws IOException {
    ReleasedData.copy(
        Path.of("src/test/resources/tables/uniform/behind-3"), lake.resolve("behind-3"));
    LocalTable.create(lake.resolve("shrunk")).append(1_000).overwrite(1);
    Path file =
        Files.writeString(
            lake.resolve("rules.yaml"),
            """
        rules:
          - match: "**"
            uniform: {max-versions: 0}
            volume: {settle: 0s}
            maintenance: [{from: 2000-01-01T00:00, until: 2999-01-01T00:00}]
        """);

    Run run = Run.of("check", lake.resolve(name).toString(), "--config", file.toString(), "--json");

    JsonNode table = Json.MAPPER.readTree(run.out()).at("/tables/0");
    assertThat(run.exitStatus()).isEqualTo(1);
    assertThat(table.get("state").asText()).isEqualTo(state);
    assertThat(table.at("/findings/0/kind").asText()).isEqualTo(kind);
    assertThat(table.get("incidents")).isEmpty();
  }

  @Test
  void theJsonIsReleased() throws IOException {
    Files.writeString(
        Files.createDirectories(lake.resolve("broken/metadata")).resolve("v1.metadata.json"), "{");
    Run run =
        check(
            "--json",
            "--max-age",
            "1s",
            real("uniform/pending-schema"),
            real("iceberg/py-drop-then-add"),
            lake.resolve("broken"));
    JsonNode report =
        Json.MAPPER.readTree(
            run.out().replace(RealTable.ROOT.toString(), "").replace(lake.toString(), ""));
    report
        .findParents("lagSeconds")
        .forEach(parent -> ((ObjectNode) parent).put("lagSeconds", 1.5));
    Golden.assertMatches("check.json", report.toPrettyString());
    assertThat(run.exitStatus()).as("unreadable wins over stale").isEqualTo(3);
  }

  @Test
  void printsTheWorstFirstAndSaysWhy() throws IOException {
    Instant start = Instant.now().minus(Duration.ofMinutes(630));
    LocalTable.create(lake.resolve("healthy")).append(1);
    LocalTable.create(lake.resolve("sales/dead"), LocalTable.ORDERS, start)
        .at(start)
        .append(1)
        .compact()
        .compact();
    Files.writeString(
        Files.createDirectories(lake.resolve("zombie/metadata")).resolve("v1.metadata.json"), "");

    Run run = check("--max-age", "1h", lake);

    assertThat(
            run.out()
                .replace(lake.toString(), "/lake")
                .replace(lake.getFileName().toString(), "lake")
                .replaceAll(" +", " ")
                .lines())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("STATE TABLE LAST DATA AGE"),
            line -> assertThat(line).isEqualTo("unreadable lake.zombie ? ?"),
            line ->
                assertThat(line)
                    .startsWith(" corrupt: /lake/zombie/metadata/v1.metadata.json is empty."),
            line ->
                assertThat(line)
                    .startsWith("stale lake.sales.dead " + Text.time(start) + " 10 h 3"),
            line ->
                assertThat(line)
                    .endsWith("; the 2 commits since were compaction; expected every 1 h"),
            line -> assertThat(line).startsWith("fresh lake.healthy"),
            line -> assertThat(line).isEmpty(),
            line -> assertThat(line).isEqualTo("3 tables: 1 unreadable, 1 stale, 1 fresh."));
    assertThat(run.err()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "iceberg/py-drop-then-add, --history, 0",
    "iceberg/spark-compaction, --max-age=3650d, 0",
    "iceberg/spark-compaction, --max-age=1s, 1",
    "iceberg/spark-expired, --max-age=1s, 1",
    "iceberg/spark-expired, --max-age=3650d, 3",
    "iceberg/py-orphan-at-tip, --max-age=3650d, 3",
    "uniform/behind-3, --max-uniform-lag=1s, 1",
    "uniform/behind-3, --max-uniform-lag=3650d, 0",
    "uniform/behind-optimize, --max-uniform-lag=1s, 0",
    "uniform/turned-off, --max-uniform-lag=1s, 0",
    "iceberg/spark-gzip/metadata, --json, 0",
    "iceberg/spark-gzip/metadata/v4.gz.metadata.json, --json, 0",
    "iceberg/spark-gzip/expected.json, --json, 3",
    "iceberg/spark-gzip, --max-age=soon, 2",
  })
  void exitsByWhatItFound(String table, String option, int status) {
    assertThat(check(option, real(table)).exitStatus()).isEqualTo(status);
  }

  @Test
  void findingNoTableIsNoSuccess() {
    Run run = check(lake);
    assertThat(run.exitStatus()).isEqualTo(3);
    assertThat(run.err()).startsWith("bergwatch: No table was found.");
  }

  @Test
  void aCatalogThatCannotBeListedHoldsUpNoOther() throws IOException {
    LocalTable.create(lake.resolve("good/orders"));
    Path file =
        Files.writeString(
            lake.resolve("bergwatch.yaml"),
            "catalogs:\n  good: {type: directory, warehouse: '%1$s/good'}\n  gone: {type: directory, warehouse: '%1$s/gone'}"
                .formatted(lake));
    Run run = check("--json", "--config", file);
    assertThat(run.exitStatus()).isEqualTo(3);
    assertThat(tables(run).findValuesAsText("table")).containsExactly("good.orders");
    assertThat(run.out())
        .contains("\"unlisted\":[{\"catalog\":\"gone\",\"error\":{\"code\":\"unreachable\"");
    assertThat(run.err()).contains("catalog gone was not listed in full");
  }

  @Test
  void aNameCannotSteerTheTerminal() {
    LocalTable.create(lake)
        .updateSchema(schema -> schema.addColumn("\033[2J\nfresh", Types.LongType.get()));
    assertThat(check(lake).out())
        .contains("`\\u001b[2J\\u000afresh` (long) was added")
        .doesNotContain("\033");
  }

  @ParameterizedTest
  @ValueSource(strings = {"check", "backtest", "suggest"})
  void aTableThatWasNamedAndNotFoundIsNoSuccess(String command) {
    LocalTable.create(lake.resolve("a")).append(1);

    Run run = Run.of(command, lake, "--table", "*.a", "--table", "no_such_table");

    assertThat(run.exitStatus()).isEqualTo(3);
    assertThat(run.err()).contains("No table matches --table no_such_table.").hasLineCount(1);
    assertThat(run.out()).contains(".a");
  }

  @Test
  void needsNoSecretThatItDoesNotUse() throws IOException {
    LocalTable.create(lake.resolve("tables/a")).append(1);
    String yaml =
        """
        api: {token: "${env:UNSET_1}", protect-reads: on}
        catalogs: {lake: {type: directory, warehouse: tables%s}}
        receivers: {chat: {type: slack, url: "${env:UNSET_2}"}, pager: {type: pagerduty, routing-key: "${file:absent}"}}
        rules: [{match: "lake.*", notify: [chat, pager]}]
        """;
    Path file = Files.writeString(lake.resolve("bergwatch.yaml"), yaml.formatted(""));
    assertThat(check("--config", file).exitStatus()).isZero();
    assertThat(Run.of("doctor", "--config", file).err()).contains("UNSET_2");
    assertThat(Run.of("test-receiver", "chat", "--config", file).err()).contains("UNSET_2");

    Files.writeString(file, yaml.formatted(", s3.secret-access-key: '${env:UNSET_3}'"));
    assertThat(check("--config", file).err()).contains("UNSET_3");
    assertThat(Run.of("explain", "lake.a", "--config", file).out()).contains("chat, pager");
  }

  @Test
  void aSqliteCatalogIsNotCalledADamagedFile() throws Exception {
    TestCatalogs.sqlite(lake, "lake").close();

    assertThat(check(lake.resolve("catalog.db")).out())
        .contains("type: jdbc")
        .doesNotContain("remove");
  }

  @ParameterizedTest
  @CsvSource({
    "400, BadRequestException, Table is not an Iceberg compatible table",
    "404, NoSuchIcebergTableException, Input table is not an iceberg table"
  })
  void passesOverListedTablesOfOtherFormats(int status, String type, String message)
      throws Exception {
    try (TestRestServer server = new TestRestServer(lake)) {
      server.create("sales", "orders");
      IntStream.range(0, 12).forEach(number -> server.create("sales", "plain" + number));
      server.misbehave(TestRestServer.Fault.error(status, type, message).on("/plain"));
      Path file =
          Files.writeString(
              lake.resolve("bergwatch.yaml"),
              "catalogs: {lake: {type: rest, uri: '" + server.uri() + "'}}");

      Run run = check("--json", "--config", file);

      assertThat(run.exitStatus()).isZero();
      assertThat(tables(run).findValuesAsText("table")).containsExactly("lake.sales.orders");
    }
  }
}
