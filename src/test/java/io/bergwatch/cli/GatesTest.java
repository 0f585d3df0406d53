package io.bergwatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.support.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

/** Contracts in other formats, {@code contract diff}, and the output for CI. */
class GatesTest {
  private static final String ODCS =
      """
      apiVersion: v3.1.0
      kind: DataContract
      description: {purpose: "Costs ${price}, and needs no variable"}
      schema:
        - name: Orders
          physicalName: orders
          properties:
            - {name: ID, logicalType: integer, required: true, primaryKey: true}
            - {name: buyer, physicalName: customer, logicalType: string, physicalType: varchar(40), required: true}
            - {name: amount, logicalType: number, physicalType: "DECIMAL(9,2)"}
            - {name: created_at, logicalType: date}
        - name: daily
          properties: [{name: quantity, logicalType: integer, physicalType: int}]
      slaProperties:
        - {property: retention, value: 3, unit: y}
        - {property: frequency, value: 1, unit: d}
        - {property: latency, value: 4, unit: hours, element: Orders.created_at}
      """;

  @TempDir Path folder;
  private LocalTable orders;
  private Path contract;
  private Path configuration;

  @BeforeEach
  void writeLake() throws IOException {
    orders = LocalTable.create(folder.resolve("lake/sales/orders")).append(1);
    LocalTable.create(folder.resolve("lake/mart/daily")).append(1);
    LocalTable.create(folder.resolve("lake/mart/<b>&%,weekly")).append(1);
    contract = Files.writeString(folder.resolve("shop.yaml"), ODCS);
    configuration =
        Files.writeString(
            folder.resolve("bergwatch.yaml"),
            """
        catalogs: {lake: {type: directory, warehouse: lake}}
        rules:
          - {match: "**.orders, **.daily", contract: shop.yaml}
          - {match: "**.daily", depends-on: "**.orders", team: bi}
          - {match: "**.*weekly", depends-on: "**.daily", freshness: {max-age: 1ms}}
        """);
  }

  @Test
  void theServiceLevelsOfEachObjectBecomeItsRule() {
    assertThat(run("explain", "lake.sales.orders").out())
        .containsPattern("event-time.column +created_at +contract .*shop.yaml")
        .containsPattern("event-time.max-age +4h")
        .containsPattern("freshness.max-age +1d");
    assertThat(run("explain", "lake.mart.daily").out())
        .containsPattern("freshness.max-age +1d")
        .doesNotContain("created_at");
  }

  @Test
  void aContractOfServiceLevelsAloneHoldsForAnyTable() throws IOException {
    Files.writeString(
        contract,
        "{apiVersion: v3.0.2, slaDefaultElement: any.created_at, slaProperties: [{property: LY, value: PT2H}]}");

    assertThat(run("explain", "lake.mart.daily").out())
        .containsPattern("event-time.column +created_at")
        .containsPattern("event-time.max-age +2h");
  }

  @Test
  void aLogicalContractAllowsEachTypeOfItsFamilyAndFurtherColumns() throws IOException {
    assertThat(differences()).isEmpty();

    orders.updateSchema(
        schema ->
            schema
                .deleteColumn("created_at")
                .deleteColumn("quantity")
                .updateColumn("amount", Types.DecimalType.of(12, 2)));

    assertThat(differences()).containsExactly("type_widened amount", "dropped created_at");
    assertThat(run("contract", "--write").err()).contains("is not in bergwatch's own format");
    assertThat(contract).hasContent(ODCS);
  }

  @Test
  void aProposedContractIsComparedWithTheLiveTableAndNamesAllDownstream() throws IOException {
    Path proposed =
        Files.writeString(
            folder.resolve("proposed.yaml"),
            run("contract", "--table", "**.orders").out().replace("type: string", "type: long"));

    Run diff = run("contract", "diff", "lake.sales.orders", proposed);

    assertThat(diff.exitStatus()).isEqualTo(1);
    assertThat(diff.out())
        .contains(
            "breaking: `customer` changed from string to long",
            "2 tables downstream: lake.mart.<b>&%,weekly, lake.mart.daily");
    assertThat(run("contract", "diff", "lake.sales.nothing", proposed).exitStatus()).isEqualTo(3);
    assertThat(run("contract", "diff", "missing.yaml", proposed).exitStatus()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      physicalType: int             | physicalType: bigint          | 0 | daily: harmless: `quantity` was widened
      logicalType: date             | logicalType: string           | 1 | changed from any date or timestamp to any text
      varchar(40), required: true   | varchar(40)                   | 1 | `customer` became optional
      name: daily                   | name: nightly                 | 1 | daily: breaking: `quantity` was dropped
      name: ID                      | name: id                      | 0 | orders: no difference
      apiVersion: v3.1.0            | apiVersion: v2.2.2            | 2 | version 3
      unit: hours                   | unit: fortnights              | 2 | is no span of time
      """)
  void twoContractsAreComparedObjectByObject(
      String written, String proposed, int exitStatus, String printed) throws IOException {
    Run diff =
        Run.of(
            "contract",
            "diff",
            contract,
            Files.writeString(folder.resolve("proposed.yaml"), ODCS.replace(written, proposed)));

    assertThat(diff.out() + diff.err()).contains(printed);
    assertThat(diff.exitStatus()).isEqualTo(exitStatus);
  }

  @Test
  void dbtSourcesGiveTheirFreshnessAndATableOverridesItsSource() throws IOException {
    Files.writeString(
        contract,
        """
        sources:
          - name: shop
            schema: sales
            freshness: {warn_after: {count: 2, period: hour}, error_after: {count: 1, period: day}}
            loaded_at_field: created_at
            tables:
              - name: all_orders
                identifier: ORDERS
                config: {freshness: {error_after: {count: 6, period: hour}}}
          - name: mart
            freshness: {warn_after: {count: 30, period: minute}}
            loaded_at_field: "cast(day as timestamp)"
            tables: [{name: daily}]
        """);

    assertThat(run("explain", "lake.sales.orders").out())
        .containsPattern("event-time.max-age +warning 2h, critical 6h");
    assertThat(run("explain", "lake.mart.daily").out()).containsPattern("freshness.max-age +30m");
    assertThat(run("check", "--team", "bi").exitStatus()).isZero();
  }

  @Test
  void namesStayTextInJunitAndInAnnotations() throws Exception {
    Run junit = run("check", "--table", "lake.mart.*", "--format", "junit");
    Element suite =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(junit.out().getBytes(UTF_8)))
            .getDocumentElement();

    assertThat(junit.exitStatus()).isEqualTo(1);
    assertThat(Stream.of("tests", "failures", "errors").map(suite::getAttribute))
        .containsExactly("2", "1", "0");
    assertThat(
            ((Element) suite.getElementsByTagName("failure").item(0).getParentNode())
                .getAttribute("name"))
        .isEqualTo("lake.mart.<b>&%,weekly");
    assertThat(run("check", "--table", "lake.mart.*", "--format", "github").out())
        .startsWith("::error title=lake.mart.<b>&%25%2Cweekly::last data ")
        .contains("\n::stop-commands::");
    assertThat(run("check", "--team", "nobody", "--format", "junit").out())
        .contains("errors=\"1\"");
  }

  @Test
  void aRequiredTableThatIsMissingFailsTheCheck() throws IOException {
    Files.writeString(
        configuration,
        "{catalogs: {lake: {type: directory, warehouse: lake}}, rules: [{match: lake.sales.returns, required: on}]}");

    assertThat(run("check").err()).contains("lake.sales.returns is required, and does not exist");
    assertThat(run("check").exitStatus()).isEqualTo(1);
    assertThat(run("check", "--table", "lake.mart.*").exitStatus()).isZero();
  }

  @Test
  void autoLearnsFromOlderMetadataFilesWhereSnapshotsHaveExpired() throws IOException {
    Instant start = Instant.now().minus(Duration.ofDays(20));
    LocalTable nightly = LocalTable.create(folder.resolve("nightly"), LocalTable.ORDERS, start);
    IntStream.rangeClosed(1, 20)
        .forEach(day -> nightly.at(start.plus(Duration.ofDays(day))).append(1));
    nightly.expire(1);

    assertThat(Run.of("check", folder.resolve("nightly"), "--max-age", "auto").out())
        .contains("about once a day");
    assertThat(Run.of("suggest", folder.resolve("nightly")).out()).contains("about once a day");
  }

  @Test
  void theCompletionsKnowEachCommandAndOption() {
    assertThat(Run.of("completion").out())
        .contains("complete -F _complete_bergwatch", "--event-time-reaches", "contract diff");
  }

  private List<String> differences() throws IOException {
    return Json.MAPPER
        .readTree(run("check", "--json", "--table", "**.orders").out())
        .at("/tables/0/contract/differences")
        .valueStream()
        .map(change -> change.get("kind").asText() + " " + change.get("path").asText())
        .toList();
  }

  private Run run(Object... arguments) {
    return Run.of(
        Stream.concat(Stream.of(arguments), Stream.of("--config", configuration)).toArray());
  }
}
