package io.bergwatch.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.kafka.EmbeddedBroker;
import io.bergwatch.support.json.Json;
import io.bergwatch.web.api.Contract;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The API and the pages of the packaged product, as one operator's day. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ApiIT {
  private static final String TOKEN = "a-token-for-this-test";
  private static final String[] BEARER = {"Authorization", "Bearer " + TOKEN};
  private static final String[] AS_PAGE = {"Accept", "text/html"};
  private static final String MARKUP = "<img src=x>";
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  @TempDir static Path folder;
  private static Product product;
  private static LocalTable orders;

  @BeforeAll
  static void serve() throws IOException {
    Instant longAgo = Instant.now().minusSeconds(7_200);
    orders = LocalTable.create(folder.resolve("lake/sales/orders")).append(10);
    LocalTable.create(folder.resolve("lake/sales/" + oddName()), LocalTable.ORDERS, longAgo)
        .at(longAgo)
        .append(1);
    product = Product.in(folder).serve("--config", configure(""));
    product.eventually(() -> assertThat(product.json("/api/v1/tables").get("tables")).hasSize(2));
  }

  @AfterAll
  static void stop() {
    product.close();
  }

  private static String oddName() {
    return MARKUP + " 50%+;#?&é.v2";
  }

  /** Nothing is polled again unless it is asked for. */
  private static String configure(String api) throws IOException {
    String yaml =
        """
        poll-interval: 1h
        catalogs: {lake: {type: directory, warehouse: "%s"}}
        receivers: {dead: {type: webhook, url: "http://127.0.0.1:%s"}}
        rules: [{match: "**", team: "%s", notify: dead, freshness: {max-age: 90m}}]
        %s
        """
            .formatted(folder.resolve("lake"), EmbeddedBroker.freePort(), MARKUP, api);
    return Files.writeString(folder.resolve("bergwatch.yaml"), yaml).toString();
  }

  @Test
  @Order(1)
  void anIncidentsLinkLeadsToItsTableWhateverThatIsCalled() {
    JsonNode stale = call("GET", "/api/v1/incidents?kind=stale", "", 200).at("/incidents/0");
    String page = stale.get("url").asText().replaceAll("#.*", "");

    assertThat(call("GET", "/api/v1" + page, "", 200).get("table").asText())
        .isEqualTo("lake.sales.`" + oddName() + "`");
    for (String path :
        List.of(page, "/", "/incidents?utm_source=chat", "/?q=%22%3E%3Cimg+src%3Dx%3E")) {
      HttpResponse<String> reply = product.get(path, AS_PAGE);
      assertThat(reply.statusCode()).as(path).isEqualTo(200);
      assertThat(reply.body()).contains("&lt;img src=x&gt;").doesNotContain(MARKUP);
      assertThat(reply.headers().firstValue("Content-Security-Policy").orElseThrow())
          .startsWith("default-src 'none'")
          .doesNotContain("unsafe");
    }
    assertThat(product.get(page).body()).contains("id=\"incident-" + stale.get("id").asText());
  }

  @Test
  @Order(2)
  void aReceiverThatIsDownShowsAtTheIncidentAndOnEveryPage() {
    product.eventually(
        () ->
            assertThat(
                    product
                        .json("/api/v1/incidents")
                        .at("/incidents/0/deliveries/0/state")
                        .asText())
                .isEqualTo("retrying"));
    assertThat(call("GET", "/api/v1/monitor", "", 200).findValuesAsText("code"))
        .contains("receiver_failing");
    assertThat(product.get("/monitor").body()).contains("Alerts are not reaching dead", "Failing");
  }

  @Test
  @Order(3)
  void aRefreshFindsADriftThatIsThenSnoozedAndAccepted() {
    orders.updateSchema(schema -> schema.renameColumn("customer", MARKUP));
    call("POST", "/api/v1/tables/lake.sales.orders/refresh", "", 202);
    String drifts = "/api/v1/incidents?kind=schema_drift";
    product.eventually(() -> assertThat(product.json(drifts).get("incidents")).hasSize(1));
    String incident = "/api/v1/incidents/" + product.json(drifts).at("/incidents/0/id").asText();
    assertThat(product.get("/tables/lake.sales.orders").body())
        .contains("Accept schema")
        .doesNotContain(MARKUP);

    act("POST", incident + "/acknowledge", "", incident, "acknowledged");
    act("POST", incident + "/snooze", "{\"duration\": \"2h\"}", incident, "snoozed");
    act("DELETE", incident + "/snooze", "", incident, "acknowledged");
    assertThat(code("POST", incident + "/accept", "{\"sequence\": 1}", 409)).isEqualTo("moved_on");
    act(
        "POST",
        incident + "/accept",
        "{\"sequence\": 4, \"note\": \"" + MARKUP + "\"}",
        incident,
        "resolved");

    assertThat(product.get("/incidents").body())
        .contains("resolved: accepted")
        .doesNotContain(MARKUP);
  }

  @Test
  @Order(4)
  void aPatternSnoozeBeginsAndEnds() {
    String stale =
        "/api/v1/incidents/" + product.json("/api/v1/incidents").at("/incidents/0/id").asText();

    act(
        "POST",
        "/api/v1/snoozes",
        "{\"pattern\": \"lake.**\", \"duration\": \"1d\"}",
        stale,
        "snoozed");
    product.eventually(
        () -> assertThat(call("GET", "/api/v1/snoozes", "", 200).get("snoozes")).hasSize(1));
    assertThat(product.get("/incidents").body()).contains("data-call=\"api/v1/snoozes/lake.**\"");
    act("DELETE", "/api/v1/snoozes/lake.**", "", stale, "open");
  }

  @Test
  @Order(5)
  void everyErrorHasACodeAndARemedy() {
    String snoozes = "/api/v1/snoozes";
    assertThat(code("GET", "/api/v1/table", "", 404)).isEqualTo("no_such_route");
    assertThat(code("GET", "/api/v1/tables/lake.a%2Fb", "", 404)).isEqualTo("no_such_table");
    assertThat(code("PUT", snoozes, "", 405)).isEqualTo("wrong_method");
    assertThat(code("POST", snoozes, "\"" + "x".repeat(20_000) + "\"", 413)).isEqualTo("too_large");
    assertThat(
            code("POST", snoozes, "a=b", 415, "Content-Type", "application/x-www-form-urlencoded"))
        .isEqualTo("not_json");
    assertThat(code("POST", snoozes, "{}", 403, "Origin", "http://other.test"))
        .isEqualTo("cross_site");
    Map.of(
            "{", "not one JSON object",
            "[]", "not one JSON object",
            "null", "not one JSON object",
            "{}", "'pattern' is missing",
            "{\"pattern\": []}", "'pattern' is missing or has the wrong type",
            "{\"pattern\": \"a\", \"duraton\": \"1h\"}", "did you mean 'duration'?",
            "{\"pattern\": \"a..b\", \"duration\": \"1h\"}", "remove the extra dot")
        .forEach(
            (body, words) ->
                assertThat(call("POST", snoozes, body, 400).toString()).contains(words));
    HttpResponse<String> page = product.get("/tables/lake.gone", AS_PAGE);
    assertThat(page.statusCode()).isEqualTo(404);
    assertThat(page.body())
        .contains("No table named lake.gone is watched", "href=\"../assets/page.css");
  }

  @Test
  @Order(6)
  void aTokenGuardsWritesAndThenReadsWithoutARestart() throws IOException {
    String refresh = "/api/v1/tables/lake.sales.orders/refresh";
    configure("api: {token: " + TOKEN + "}");
    product.eventually(() -> call("POST", refresh, "", 401));
    call("POST", refresh, "", 202, BEARER);
    call("GET", "/api/v1/openapi.json", "", 200);

    configure("api: {token: " + TOKEN + ", protect-reads: true}");
    product.eventually(() -> call("GET", "/api/v1/tables", "", 401));
    for (String closed :
        List.of("/metrics", "/", "/assets/../metrics", "/q/health/%2e%2e/%2e%2e/metrics")) {
      assertThat(product.get(closed).statusCode()).as(closed).isEqualTo(401);
    }
    assertThat(product.get("/metrics", BEARER).statusCode()).isEqualTo(200);
    assertThat(product.get("/q/health/ready").statusCode()).isEqualTo(200);
    assertThat(product.get("/assets/page.js").statusCode()).isEqualTo(200);
    HttpResponse<String> page = product.get("/tables/lake.sales.orders", AS_PAGE);
    assertThat(page.statusCode()).isEqualTo(401);
    assertThat(page.body())
        .contains("Sign in", "data-root=\"../\"")
        .doesNotContain("orders", "dead");

    String cookie =
        product.post("/session", "", BEARER).headers().firstValue("Set-Cookie").orElseThrow();
    assertThat(cookie).contains("HttpOnly").doesNotContain(TOKEN);
    call(
        "POST",
        refresh,
        "",
        202,
        "Cookie",
        cookie.replaceAll(";.*", ""),
        "Origin",
        product.address());
    assertThat(product.output()).doesNotContain(TOKEN);
  }

  @Test
  @Order(7)
  void whatAnOperatorDidSurvivesACrash() throws IOException {
    configure("");
    product.kill();
    product.start().awaitReady();

    JsonNode accepted =
        call("GET", "/api/v1/incidents?status=resolved", "", 200).at("/incidents/0");
    assertThat(accepted.get("actions").findValuesAsText("note"))
        .containsExactly("", "", "", MARKUP);
    assertThat(
            call("GET", "/api/v1/tables/lake.sales.orders", "", 200)
                .get("breakingChanges")
                .asInt(-1))
        .isZero();
  }

  @Test
  @Order(8)
  void everySortOfTableHasAPageAndAReplyAsDescribed() throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("lake/corrupt/metadata"))
            .resolve("v1.metadata.json"),
        "{");
    LocalTable crumbs = LocalTable.create(folder.resolve("lake/crumbs"));
    AppendFiles append = crumbs.iceberg().newFastAppend();
    IntStream.range(0, 200).forEach(file -> append.appendFile(crumbs.dataFile(1)));
    append.commit();
    Files.move(folder.resolve("lake/sales/orders"), folder.resolve("moved-away"));
    Files.writeString(
        folder.resolve("bergwatch.yaml"),
        """
        poll-interval: 5s
        catalogs:
          lake: {type: directory, warehouse: "%s", list-interval: 1s}
          written: {type: directory, warehouse: "%s", requests-per-second: 1000}
        rules: [{match: "**", dropped: {after: 0s, min-lifetime: 0s}}]
        """
            .formatted(
                folder.resolve("lake"), Path.of("src/test/resources/tables").toAbsolutePath()));
    product.eventually(
        () -> {
          JsonNode list = product.json("/api/v1/tables");
          assertThat(list.get("total").asInt()).isGreaterThan(50);
          assertThat(
                  list.get("tables")
                      .valueStream()
                      .map(
                          table -> table.get("table").asText() + " " + table.get("state").asText()))
              .contains(
                  "lake.corrupt unreadable", "lake.crumbs measured", "lake.sales.orders dropped");
        });

    for (JsonNode table : call("GET", "/api/v1/tables", "", 200).get("tables")) {
      String page =
          "/tables/" + URLEncoder.encode(table.get("table").asText(), UTF_8).replace("+", "%20");
      call("GET", "/api/v1" + page, "", 200);
      assertThat(product.get(page).body()).as(page).contains("id=\"verdict\"");
    }
    assertThat(product.get("/tables/lake.crumbs").body()).contains("rewrite_data_files");
    product.eventually(
        () -> assertThat(product.get("/tables/lake.sales.orders").body()).contains("Accept drop"));
    assertThat(product.get("/?limit=5").body()).contains("Next page");
  }

  /** On a busy machine the answer is 202, and the effect follows. */
  private static void act(String method, String path, String body, String incident, String state) {
    assertThat(send(method, path, body).statusCode()).isIn(200, 202);
    product.eventually(
        () -> assertThat(call("GET", incident, "", 200).get("state").asText()).isEqualTo(state));
  }

  private static String code(
      String method, String path, String body, int status, String... headers) {
    return call(method, path, body, status, headers).at("/error/code").asText();
  }

  private static JsonNode call(
      String method, String path, String body, int status, String... headers) {
    HttpResponse<String> reply = send(method, path, body, headers);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
    try {
      return Json.MAPPER.readTree(reply.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Validates each reply against the OpenAPI document. The client speaks HTTP/2, which has no Host.
   */
  private static HttpResponse<String> send(
      String method, String path, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(product.address() + path))
            .timeout(Product.PATIENCE)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .header("Content-Type", "application/json");
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    HttpResponse<String> reply =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    Contract.assertDescribed(method, path, reply.statusCode(), reply.body());
    return reply;
  }
}
