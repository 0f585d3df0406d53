package io.bergwatch.source.catalog.rest;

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
import io.bergwatch.source.catalog.TestRestServer;
import io.bergwatch.source.catalog.TestRestServer.Fault;
import io.bergwatch.source.history.Pointer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestCatalogTest {
  private static final String ORDERS = "lake.sales.orders";

  private final AtomicInteger gatePasses = new AtomicInteger();
  private TestRestServer server;
  private CatalogSettings settings;
  private Catalog catalog;
  private Table orders;

  @BeforeEach
  void start(@TempDir Path warehouse) {
    server = new TestRestServer(warehouse);
    orders = server.create("sales", "orders");
    settings = TestCatalogs.settings("rest", "uri", server.uri() + "/");
    catalog = Catalogs.open(settings, gatePasses::incrementAndGet);
  }

  @AfterEach
  void stop() throws Exception {
    catalog.close();
    server.close();
  }

  private void reopen(CatalogSettings changed) {
    catalog.close();
    catalog = Catalogs.open(changed, () -> {});
  }

  @Test
  void findsNestedNamespacesAndOddNamesAcrossPages() {
    server.create("sales", "eu", "north", "returns");
    server.create("sales", "A b+c%é");
    server.create("sales", "v1.2");
    server.create("ops & more", "jobs");
    reopen(TestCatalogs.settings("rest", "uri", server.uri(), "rest-page-size", "2"));

    List<String> names = names(catalog);

    assertThat(names)
        .containsExactlyInAnyOrder(
            ORDERS,
            "lake.sales.eu.north.returns",
            "lake.sales.A b+c%é",
            "lake.sales.`v1.2`",
            "lake.ops & more.jobs");
    assertThat(server.takeRequests())
        .contains("GET /v1/namespaces/sales/tables?pageSize=2&pageToken=2");
    assertThat(names).allSatisfy(name -> assertThat(pointer(catalog, name).metadata()).isNotNull());
  }

  @Test
  void anUnchangedTableCostsOneConditionalRequest() {
    String tag = pointer(catalog, ORDERS).tag();
    server.takeRequests();
    gatePasses.set(0);

    assertThat(locate(catalog, ORDERS, tag)).isEqualTo(Lookup.UNCHANGED);

    assertThat(server.takeRequests())
        .containsExactly("GET /v1/namespaces/sales/tables/orders (conditional)");
    assertThat(gatePasses).hasValue(1);
  }

  @Test
  void aCommitComesWithItsMetadata() {
    String tag = pointer(catalog, ORDERS).tag();
    TestCatalogs.append(orders);

    Pointer pointer = ((Lookup.Found) locate(catalog, ORDERS, tag)).pointer();

    assertThat(pointer.tag()).isNotEqualTo(tag);
    assertThat(pointer.metadata().location())
        .isEqualTo(pointer.metadataLocation())
        .isEqualTo(((HasTableOperations) orders).operations().current().metadataFileLocation());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"metadata-location\":\"/t/1.json\",\"metadata\":%s}",
        "{\"metadata\":%s,\"metadata-location\":\"/t/1.json\"}",
        "{\"metadata\":%s}"
      })
  void knowsAnUnchangedTableWithoutAnEtag(String form) {
    String metadata =
        TableMetadataParser.toJson(((HasTableOperations) orders).operations().current());
    server.misbehave(
        Fault.answering(200, "application/json", form.formatted(metadata)).on("/tables/"));

    assertThat(locate(catalog, ORDERS, pointer(catalog, ORDERS).tag())).isEqualTo(Lookup.UNCHANGED);
    assertThat(server.takeRequests()).noneMatch(request -> request.contains("conditional"));
  }

  @Test
  void aDroppedTableIsMissing() {
    server.tables().dropTable(TableIdentifier.of("sales", "orders"), false);
    assertThat(locate(catalog, ORDERS, null)).isEqualTo(Lookup.MISSING);
    assertThat(names(catalog)).isEmpty();
  }

  static Stream<Arguments> faults() {
    String page = "<html><body>Sign in</body></html>";
    return Stream.of(
        Arguments.of(
            Fault.error(401, "NotAuthorizedException", "no"),
            Reason.UNAUTHENTICATED,
            "have not expired"),
        Arguments.of(
            Fault.error(419, "AuthenticationTimeoutException", "old"),
            Reason.UNAUTHENTICATED,
            "HTTP 419"),
        Arguments.of(
            Fault.error(403, "ForbiddenException", "not yours"), Reason.DENIED, "not yours. Grant"),
        Arguments.of(
            Fault.answering(
                403,
                "application/json",
                "{\"message\":\"The security token included in the request is expired\"}"),
            Reason.UNAUTHENTICATED,
            "expired"),
        Arguments.of(
            Fault.error(404, "NoSuchWarehouseException", "gone"),
            Reason.NOT_FOUND,
            "NoSuchWarehouse"),
        Arguments.of(Fault.error(404, "NotFoundException", "no file"), Reason.NOT_FOUND, "no file"),
        Arguments.of(
            Fault.error(
                400, "IllegalArgumentException", "Cannot read (due to: NoSuchKeyException)"),
            Reason.NOT_FOUND,
            "NoSuchKey"),
        Arguments.of(
            Fault.error(400, "BadRequestException", "odd"), Reason.UNSUPPORTED, "exclude it"),
        Arguments.of(Fault.answering(404, "text/plain", ""), Reason.NOT_FOUND, "HTTP 404"),
        Arguments.of(Fault.answering(404, "text/html", page), Reason.BAD_RESPONSE, "proxy"),
        Arguments.of(Fault.answering(403, "text/html", page), Reason.BAD_RESPONSE, "proxy"),
        Arguments.of(Fault.answering(200, "text/html", page), Reason.BAD_RESPONSE, "an HTML page"),
        Arguments.of(
            Fault.answering(200, "application/json", "{\"ok\":true}"),
            Reason.BAD_RESPONSE,
            "not the JSON expected"),
        Arguments.of(
            Fault.answering(200, "application/json", "{\"metadata\":{\"a\":"),
            Reason.BAD_RESPONSE,
            "not the JSON expected"),
        Arguments.of(Fault.answering(304, "text/plain", ""), Reason.BAD_RESPONSE, "HTTP 304"),
        Arguments.of(Fault.answering(502, "text/html", page), Reason.SERVER_ERROR, "HTTP 502"),
        Arguments.of(Fault.answering(503, "text/html", page), Reason.THROTTLED, "HTTP 503"),
        Arguments.of(
            Fault.error(400, "ThrottlingException", "Rate exceeded"),
            Reason.THROTTLED,
            "requests-per-second"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void noFaultCountsAsADropOrIsRetried(Fault fault, Reason reason, String words) {
    server.misbehave(fault.on("/tables/orders"));

    Problem problem = failure(catalog, ORDERS).problem();

    assertThat(problem.code()).isEqualTo(reason);
    assertThat(problem.message())
        .startsWith("Cannot load " + ORDERS)
        .contains(words)
        .doesNotContain("<");
    assertThat(server.takeRequests())
        .containsExactly("GET /v1/config", "GET /v1/namespaces/sales/tables/orders");
  }

  @Test
  void reportsRetryAfter() {
    server.misbehave(Fault.throttling(7));
    assertThat(assertFails(catalog::list, Reason.THROTTLED).retryAfter()).hasSeconds(7);
  }

  @Test
  void followsNoRedirect() {
    server.misbehave(
        (request, response) -> {
          response.sendRedirect("/login?state=private");
          return true;
        });
    assertFails(catalog::list, Reason.BAD_RESPONSE, "a redirect to /login.");
    assertThat(server.takeRequests()).hasSize(1);
  }

  @Test
  void givesUpOnAHungServer() {
    reopen(TestCatalogs.withTimeout(settings, Duration.ofMillis(200)));
    server.misbehave(Fault.slow(Duration.ofSeconds(2)));
    assertFails(catalog::list, Reason.TIMEOUT, server.uri());
  }

  @Test
  void survivesAServerRestart() {
    String tag = pointer(catalog, ORDERS).tag();
    server.down();
    server.up();
    assertThat(locate(catalog, ORDERS, tag)).isEqualTo(Lookup.UNCHANGED);
    server.down();
    assertThat(failure(catalog, ORDERS).problem().code()).isEqualTo(Reason.UNREACHABLE);
    server.up();
    assertThat(locate(catalog, ORDERS, tag)).isEqualTo(Lookup.UNCHANGED);
  }

  @Test
  void aDeniedNamespaceLeavesTheListingIncomplete() {
    server.create("hr", "salaries");
    server.create("hr", "public", "holidays");
    server.misbehave(Fault.error(403, "ForbiddenException", "no").on("/hr/tables"));

    Catalog.Listing listing = catalog.list();

    assertThat(listing.tables())
        .map(TableName::toString)
        .containsExactlyInAnyOrder(ORDERS, "lake.hr.public.holidays");
    assertThat(listing.incomplete().code()).isEqualTo(Reason.DENIED);
    assertThat(listing.incomplete().message()).contains("list the tables in hr");
  }

  @Test
  void aListingThatFailsHalfwaySaysSo() {
    server.create("sales", "returns");
    reopen(TestCatalogs.settings("rest", "uri", server.uri(), "rest-page-size", "1"));
    server.misbehave(Fault.answering(502, "text/html", "<p>").on("pageToken=1"));

    Catalog.Listing listing = catalog.list();

    assertThat(listing.tables()).hasSize(1);
    assertThat(listing.incomplete().code()).isEqualTo(Reason.SERVER_ERROR);
  }

  @Test
  void asksNothingAboutNamespacesThatThePatternsRuleOut() {
    server.create("hr", "salaries");
    server.create("sales", "eu", "returns");
    server.create("sales", "tmp_1");
    reopen(
        TestCatalogs.withPatterns(
            settings, List.of("lake.*.*"), List.of("lake.hr.**", "**.tmp_*")));

    assertThat(names(catalog)).containsExactly(ORDERS);
    assertThat(server.takeRequests())
        .containsExactly(
            "GET /v1/config",
            "GET /v1/namespaces?pageToken=",
            "GET /v1/namespaces/sales/tables?pageToken=");
  }

  @Test
  void copesWithServersWhoseNamespacesDoNotNest() {
    server.misbehave(Fault.error(400, "BadRequestException", "one level only").on("parent="));
    assertThat(names(catalog)).containsExactly(ORDERS);
    server.misbehave(
        Fault.answering(200, "application/json", "{\"namespaces\":[[\"sales\"]]}").on("parent="));
    assertThat(names(catalog)).containsExactly(ORDERS);
    server.misbehave(Fault.error(400, "ThrottlingException", "Rate exceeded").on("parent="));
    assertThat(catalog.list().incomplete().code()).isEqualTo(Reason.THROTTLED);
  }

  @Test
  void stopsAListingThatRepeatsAPageToken() {
    server.misbehave(
        Fault.answering(200, "application/json", "{\"namespaces\":[],\"nextPageToken\":\"again\"}")
            .on("/namespaces"));
    assertFails(catalog::list, Reason.BAD_RESPONSE);
    assertThat(server.takeRequests()).last().isEqualTo("GET /v1/namespaces?pageToken=again");
  }

  @Test
  void takesThePrefixOfItsWarehouse() {
    reopen(TestCatalogs.settings("rest", "uri", server.uri(), "warehouse", "arn:aws:s3tables:a/b"));
    server.misbehave(
        (request, response) ->
            Fault.answering(
                    200,
                    "application/json",
                    "{\"defaults\":{\"prefix\":\"main|wh%2Fa\"},\"namespaces\":[]}")
                .answers(request, response));

    assertThat(names(catalog)).isEmpty();
    assertThat(server.takeRequests())
        .containsExactly(
            "GET /v1/config?warehouse=arn%3Aaws%3As3tables%3Aa%2Fb",
            "GET /v1/main%7Cwh%2Fa/namespaces?pageToken=");
  }

  @ParameterizedTest
  @CsvSource({
    "Table not found: main.sales.orders, true",
    "Schema not found: sales, true",
    "Catalog not found: main, false"
  })
  void openSourceUnityNamesADropOnlyInItsMessage(String message, boolean dropped) {
    server.misbehave(Fault.error(404, "BaseException", message).on("/tables/orders"));

    assertThat(locate(catalog, ORDERS, null).equals(Lookup.MISSING)).isEqualTo(dropped);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{\"next-page-token\": null}", "{\"identifiers\": null}"})
  void aPageMayLeaveOutItsList(String page) {
    server.create("hr", "salaries");
    server.misbehave(Fault.answering(200, "application/json", page).on("/hr/tables"));

    assertThat(names(catalog)).containsExactly(ORDERS);
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 401, 403, 429, 500, 503, 504})
  void oneFailingNamespaceHidesNoOther(int status) {
    IntStream.range(0, 8).forEach(number -> server.create("db" + number, "t"));
    server.misbehave(Fault.error(status, "Exception", "broken").on("/db3/tables"));

    for (int attempt = 0; attempt < 5; attempt++) {
      Catalog.Listing listing = catalog.list();
      assertThat(listing.tables()).hasSize(8);
      assertThat(listing.incomplete().message()).contains("db3");
    }
  }

  @Test
  void aCatalogThatThrottlesItsListingIsNotAskedForEveryNamespace() {
    IntStream.range(0, 8).forEach(number -> server.create("db" + number, "t"));
    server.misbehave(
        (request, response) ->
            request.getQueryString() != null
                && !request
                    .getRequestURI()
                    .concat(request.getQueryString())
                    .equals("/v1/namespacespageToken=")
                && Fault.throttling(1).answers(request, response));

    assertFails(catalog::list, Reason.THROTTLED);
    assertThat(server.takeRequests()).hasSizeLessThan(8);
  }
}
