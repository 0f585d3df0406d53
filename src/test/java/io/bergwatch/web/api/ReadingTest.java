package io.bergwatch.web.api;

import static io.bergwatch.web.api.TestApi.error;
import static io.bergwatch.web.api.TestApi.query;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.Golden;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.model.event.Outage;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.Warning;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.RecentIncidents;
import io.bergwatch.query.TableState;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingTest {
  @TempDir Path folder;
  private TestApi api;
  private LocalTable orders;

  @BeforeEach
  void fillTheLake() throws IOException {
    api = new TestApi(folder);
    api.create("hr/people", 500);
    api.create("sales/eu/returns", 10);
    api.create("sales/late", 120).at(api.now.minusSeconds(60)).commitNothing();
    api.create("sales/urgent", 90);
    orders = api.create("sales/orders", 5);
    api.poll();
    orders.at(api.now).updateSchema(schema -> schema.renameColumn("customer", "buyer"));
    api.poll();
  }

  @AfterEach
  void close() {
    api.close();
  }

  @Test
  void theRepliesArePinnedAndAsDescribed() {
    pin("tables", "/api/v1/tables", api.tables.list(query("limit=2", TableQueries.PARAMETERS)));
    // Release 1251741 dated a drift incident by the poll, a second after the change. The golden
    // file keeps that value, so the corrected one is checked here and then put back.
    ObjectNode table = Json.MAPPER.valueToTree(api.profile("lake.sales.orders"));
    ObjectNode incident = table.withObject("/incidents/0");
    assertThat(incident.get("since")).isEqualTo(table.at("/changes/0/at"));
    incident.set("since", incident.get("openedAt"));
    pin("table", "/api/v1/tables/any", table);
    pin(
        "incidents",
        "/api/v1/incidents",
        api.incidents.list(query("limit=1", IncidentQueries.PARAMETERS)));
    api.heartbeat(
        new Outage(
            new Problem(Reason.TIMEOUT, "No answer."), TestApi.START, Duration.ofHours(1), false));
    pin("monitor", "/api/v1/monitor", api.selfCheck.report());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          order=name             | people returns late orders urgent
          order=worst            | urgent late orders returns people
          state=STALE            | late urgent
          team=sales&state=fresh | returns
          team=                  | people returns late orders urgent
          namespace=sales        | returns late orders urgent
          namespace=lake.sales.eu | returns
          namespace=sale         | ''
          catalog=other          | ''
          q=SALES ur             | returns urgent
          q=lake.sales.*         | late orders urgent
          q=LAKE.Sales.*         | late orders urgent
          q=sales.*              | returns late orders urgent
          q=*e                   | people late
          q=lake.*.              | ''
          """)
  void tablesAreFilteredAndOrdered(String parameters, String expected) {
    assertThat(names(api.tables.list(query(parameters, TableQueries.PARAMETERS))))
        .isEqualTo(expected);
  }

  @Test
  void aCursorKeepsItsPlaceWhileTablesComeAndGo() {
    TableList first = api.tables.list(query("order=worst&limit=2", TableQueries.PARAMETERS));
    api.create("sales/another", 300);
    api.poll();
    TableList rest =
        api.tables.list(
            query("order=worst&limit=3&after=" + first.next(), TableQueries.PARAMETERS));

    assertThat(names(first)).isEqualTo("urgent late");
    assertThat(names(rest)).isEqualTo("orders returns people");
    assertThat(rest.next()).isNull();
    assertThat(rest.total()).isEqualTo(6);
    assertThat(query("limit=5000", TableQueries.PARAMETERS).limit()).isEqualTo(1_000);
  }

  @Test
  void theCountsFollowEveryFilterButTheState() {
    TableList list = api.tables.list(query("team=sales&state=fresh", TableQueries.PARAMETERS));

    assertThat(list.states())
        .containsEntry(TableState.of(IncidentKind.STALE), 2)
        .containsEntry(TableState.MEASURED, 0);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          taem=sales      | Unknown parameter 'taem': did you mean 'team'?
          state=stael     | Unknown state 'stael': did you mean 'stale'?
          order=up        | Unknown order 'up': use one of name, worst
          team=a&team=b   | 'team' is given more than once
          limit=0         | 'limit' is not a count
          limit=ten       | 'limit' is not a count
          after=%%        | 'after' is not a cursor
          after=MTI       | 'after' is not a cursor
          """)
  void aBadQueryIsRefusedWithItsRemedy(String parameters, String message) {
    assertThat(error(() -> api.tables.list(query(parameters, TableQueries.PARAMETERS))))
        .startsWith("400 bad_request: " + message);
  }

  @Test
  void eachTableHasItsVerdictAndItsRemedy() {
    assertThat(api.tables.list(query("order=worst", TableQueries.PARAMETERS)).tables())
        .extracting(TableSummary::summary)
        .containsExactly(
            "No new data for 1 h 30 min, 30 min 2 s past its deadline.",
            "No new data for 2 h, 1 h past its deadline.",
            "1 breaking change since the accepted schema: `customer` renamed to `buyer`.",
            "New data arrived 10 min 2 s ago; next due in 49 min 58 s.",
            "New data arrived 8 h 20 min ago; no freshness rule applies.");
    assertThat(api.profile("lake.sales.late").remedy()).contains("still commits");
    assertThat(api.profile("lake.sales.urgent").remedy()).contains("has stopped");
  }

  @Test
  void nothingIsFreshOnceThePollsStop() {
    assertThat(api.selfCheck.report().blindSpots()).isEmpty();

    api.now = api.now.plusSeconds(120);

    assertThat(api.tables.list(query("", TableQueries.PARAMETERS)).tables())
        .hasSize(5)
        .allSatisfy(
            table -> {
              assertThat(table.state()).isEqualTo(TableState.UNOBSERVED);
              assertThat(table.freshness().verdict()).isNotEqualTo(Verdict.FRESH);
              assertThat(table.freshness().lagSeconds()).isNull();
            });
    assertThat(api.selfCheck.report().blindSpots())
        .extracting(Warning::code)
        .containsExactly("unobserved");
  }

  @Test
  void anUnreadableTableIsNotFresh() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("lake/sales/eu/returns/metadata"))) {
      for (Path file : files.toList()) {
        Files.writeString(file, "{");
      }
    }
    Files.writeString(folder.resolve("lake/sales/eu/returns/metadata/v3.metadata.json"), "{");

    TableSummary returns = api.poll().profile("lake.sales.eu.returns").summary();

    assertThat(returns.state()).isEqualTo(TableState.UNREADABLE);
    assertThat(returns.error().code()).isEqualTo(Reason.CORRUPT);
    assertThat(returns.freshness().verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void aHistoryThatCannotBeFetchedIsNullRatherThanEmpty() {
    TableProfile profile = api.tables.report("lake.sales.orders");

    assertThat(profile.commits()).isNull();
    assertThat(profile.unacceptedChanges()).isNull();
    assertThat(profile.incidents()).hasSize(1);
    Contract.assertDescribed("GET", "/api/v1/tables/any", 200, Json.write(profile));
  }

  @Test
  void incidentsAreFilteredAsAnAlertsLinkAsks() {
    orders.at(api.now).updateSchema(schema -> schema.renameColumn("buyer", "customer"));
    api.poll();

    assertThat(subjects("")).containsExactly("urgent", "late");
    assertThat(subjects("status=all")).containsExactly("urgent", "late", "orders");
    assertThat(subjects("status=resolved")).containsExactly("orders");
    assertThat(subjects("team=sales&kind=stale&namespace=lake.sales")).hasSize(2);
    assertThat(subjects("severity=warning")).containsExactly("late");
    assertThat(subjects("table=lake.sales.late")).containsExactly("late");
    assertThat(subjects("kind=dropped")).isEmpty();
  }

  @Test
  void whatIsNotThereIsNamed() {
    assertThat(error(() -> api.lookup.table("lake.sales.Orders"))).startsWith("404 no_such_table");
    assertThat(error(() -> api.lookup.table("orders"))).startsWith("400 bad_request");
    assertThat(error(() -> api.lookup.incident("0"))).startsWith("404 no_such_incident");
  }

  @Test
  void aLakeThatIsStillLoadingIsNotShownAsEmpty() {
    Cluster cluster = api.pipeline.cluster();
    RecentIncidents recent = new RecentIncidents(cluster, Clock.systemUTC());
    recent.whenCaughtUp().complete(null);
    StatusLookup loading = new StatusLookup(new ReadModel(cluster), recent);

    assertThat(error(loading::incidents)).startsWith("503 catching_up");
    assertThat(error(() -> loading.table("lake.sales.orders"))).startsWith("503 catching_up");
  }

  private List<String> subjects(String parameters) {
    return api.incidents.list(query(parameters, IncidentQueries.PARAMETERS)).incidents().stream()
        .map(each -> each.incident().table().name())
        .toList();
  }

  private static String names(TableList list) {
    return list.tables().stream().map(each -> each.table().name()).collect(joining(" "));
  }

  /** What Iceberg draws at random, and what follows from the folder's name, is masked. */
  private void pin(String name, String route, Object reply) {
    Contract.assertDescribed("GET", route, 200, Json.write(reply));
    Golden.assertMatches(
        "api/" + name + ".json",
        Json.MAPPER
            .valueToTree(reply)
            .toPrettyString()
            .replace(folder.toString(), "")
            .replaceAll(
                "(?i)(\"\\w*(snapshotId|parentId|tableUuid)\" : )\"[^\"]+\"", "$1\"random\"")
            .replaceAll("(\"metadataBytes\" : )\\d+", "$10"));
  }
}
