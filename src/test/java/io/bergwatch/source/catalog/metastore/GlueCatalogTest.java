package io.bergwatch.source.catalog.metastore;

import static io.bergwatch.source.catalog.TestCatalogs.assertFails;
import static io.bergwatch.source.catalog.TestCatalogs.failure;
import static io.bergwatch.source.catalog.TestCatalogs.locate;
import static io.bergwatch.source.catalog.TestCatalogs.names;
import static io.bergwatch.source.catalog.TestCatalogs.pointer;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.storage.FakeServer;
import io.bergwatch.source.storage.FakeServer.Answer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a fake, for what moto leaves out: paging, throttling and denials. */
class GlueCatalogTest {
  private final FakeGlue glue = new FakeGlue();
  private final FakeServer server = new FakeServer(glue);
  private final CatalogSettings settings =
      TestCatalogs.settings(
          "glue",
          "glue.endpoint",
          server.uri(),
          "glue.id",
          "123456789012",
          "glue.region",
          "eu-west-1",
          "glue.access-key-id",
          "GLUE",
          "glue.secret-access-key",
          "glue-secret");
  private final Catalog catalog = Catalogs.open(settings, () -> {});

  @AfterEach
  void stop() {
    catalog.close();
    server.close();
  }

  private List<String> operations() {
    return server.takeRequests().stream().map(FakeGlue::operation).toList();
  }

  @Test
  void anUnchangedTableCostsAHundredthOfACall() {
    IntStream.range(0, 300).forEach(i -> glue.putIceberg("sales", "t" + i, "/t" + i + "/1.json"));
    List<TableName> tables = catalog.list().tables();
    Map<TableName, String> tags = TestCatalogs.tags(catalog, tables);
    glue.putIceberg("sales", "t7", "/t7/2.json");
    server.takeRequests();

    Map<TableName, Lookup> answers = catalog.locate(tables, tags);

    assertThat(operations()).containsExactly("GetTables", "GetTables", "GetTables");
    assertThat(answers.remove(TableName.parse("lake.sales.t7")))
        .isEqualTo(new Lookup.Found(Pointer.to("/t7/2.json")));
    assertThat(answers.values()).hasSize(299).containsOnly(Lookup.UNCHANGED);

    catalog.locate(tables.subList(0, 2), tags);
    assertThat(operations())
        .as("a few tables do not page through the database")
        .containsExactly("GetTable", "GetTable");
  }

  @Test
  void signsForItsRegionAndNamesItsCatalog() {
    glue.putIceberg("sales", "orders", "/1.json");
    pointer(catalog, names(catalog).get(0));
    assertThat(server.takeRequests())
        .hasSize(3)
        .allSatisfy(
            request -> {
              assertThat(request.header("Authorization")).contains("GLUE/", "/eu-west-1/glue/");
              assertThat(request.body()).contains("\"CatalogId\":\"123456789012\"");
            });
  }

  @Test
  void skipsViewsAndOtherFormats() {
    glue.putIceberg("sales", "orders", "/1.json");
    glue.put("sales", "csv", "EXTERNAL_TABLE", Map.of());
    glue.put(
        "sales",
        "view",
        "VIRTUAL_VIEW",
        Map.of("table_type", "ICEBERG", "metadata_location", "/v.json"));
    glue.put("sales", "delta", "EXTERNAL_TABLE", Map.of("table_type", "DELTA"));

    assertThat(names(catalog)).containsExactly("lake.sales.orders");
    assertThat(locate(catalog, "lake.sales.csv", null)).isEqualTo(Lookup.OTHER_FORMAT);
  }

  @Test
  void aTableThatLakeFormationHidesIsDeniedNotDropped() {
    Stream.of("kept", "hidden", "dropped")
        .forEach(name -> glue.putIceberg("sales", name, "/1.json"));
    List<TableName> tables = catalog.list().tables();
    glue.hide("hidden");
    glue.drop("sales", "dropped");

    Map<TableName, Lookup> answers = catalog.locate(tables, Map.of());

    assertThat(answers.get(TableName.parse("lake.sales.kept"))).isInstanceOf(Lookup.Found.class);
    assertThat(answers.get(TableName.parse("lake.sales.dropped"))).isEqualTo(Lookup.MISSING);
    assertThat(
            ((Lookup.Failed) answers.get(TableName.parse("lake.sales.hidden"))).cause().problem())
        .returns(Reason.DENIED, Problem::code)
        .satisfies(problem -> assertThat(problem.message()).contains("Grant glue:GetTable"));
  }

  @Test
  void theTablesOfADroppedDatabaseAreMissing() {
    List<TableName> tables =
        List.of(TableName.parse("lake.gone.a"), TableName.parse("lake.gone.b"));
    assertThat(catalog.locate(tables, Map.of()).values())
        .containsExactly(Lookup.MISSING, Lookup.MISSING);
  }

  @ParameterizedTest
  @CsvSource({
    "400, ThrottlingException, THROTTLED",
    "400, ExpiredTokenException, UNAUTHENTICATED",
    "400, UnrecognizedClientException, UNAUTHENTICATED",
    "400, AccessDeniedException, DENIED",
    "400, OperationTimeoutException, TIMEOUT",
    "500, InternalServiceException, SERVER_ERROR"
  })
  void classifiesEachErrorWithoutRetrying(int status, String type, Reason reason) {
    server.answerWith(request -> FakeGlue.error(status, type));
    assertFails(catalog::list, reason, type);
    assertThat(failure(catalog, "lake.sales.orders").problem().code()).isEqualTo(reason);
    assertThat(operations()).containsExactly("GetDatabases", "GetTable");
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 404})
  void aProxyErrorPageIsNotADroppedTable(int status) {
    server.answerWith(request -> Answer.html(status));
    assertFails(catalog::list, Reason.BAD_RESPONSE);
    assertThat(failure(catalog, "lake.sales.orders").problem().code())
        .isEqualTo(Reason.BAD_RESPONSE);
  }

  @Test
  void aListingThatFailsHalfwaySaysSo() {
    IntStream.range(0, 101).forEach(i -> glue.putIceberg("sales", "t" + i, "/1.json"));
    server.answerWith(
        request ->
            request.body().contains("NextToken")
                ? FakeGlue.error(400, "ThrottlingException")
                : glue.answer(request));

    Catalog.Listing listing = catalog.list();

    assertThat(listing.tables()).hasSize(100);
    assertThat(listing.incomplete().code()).isEqualTo(Reason.THROTTLED);
    assertThat(locate(catalog, "lake.sales.t99", null)).isInstanceOf(Lookup.Found.class);
  }

  @Test
  void givesUpOnAHungServer() {
    server.answerWith(FakeServer.Handler.HUNG);
    try (Catalog impatient =
        Catalogs.open(TestCatalogs.withTimeout(settings, Duration.ofMillis(300)), () -> {})) {
      assertFails(impatient::list, Reason.TIMEOUT);
    }
  }

  @Test
  void aFailingFederatedDatabaseHidesNoOther() {
    IntStream.range(0, 20)
        .forEach(i -> glue.putIceberg((i < 5 ? "federated" : "db") + i, "t", "/1.json"));
    server.answerWith(
        request ->
            request.body().contains("federated")
                ? FakeGlue.error(400, "FederationSourceException")
                : glue.answer(request));

    Catalog.Listing listing = catalog.list();

    assertThat(listing.tables()).hasSize(15);
    assertThat(listing.incomplete().message()).contains("federated", "FederationSourceException");
  }
}
