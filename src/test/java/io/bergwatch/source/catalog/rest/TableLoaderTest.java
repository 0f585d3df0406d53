package io.bergwatch.source.catalog.rest;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.catalog.http.HttpApi;
import io.bergwatch.source.history.MetadataJson;
import io.bergwatch.source.storage.FakeServer;
import io.bergwatch.source.storage.FakeServer.Answer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What three polls send as their delegation header, by how the catalog treats that header. */
class TableLoaderTest {
  private static final String CREDENTIALS =
      ", \"storage-credentials\": [{\"prefix\": \"s3://lake\", \"config\": {}}]";

  @Test
  void aCatalogThatVendsOnlyWhenAskedGetsNoHeader() {
    assertThat(headers(header -> table(""))).containsExactly("", "", "");
  }

  @Test
  void lakekeeperIsToldNotToVend() {
    assertThat(headers(header -> table(header.isEmpty() ? CREDENTIALS : "")))
        .containsExactly("", "client-managed", "client-managed");
  }

  @Test
  void lakekeeperServesItsTablesWhileItsStsFails() {
    assertThat(
            headers(
                header ->
                    header.isEmpty()
                        ? error(412, "ShortTermCredentialError", "STS failed")
                        : table("")))
        .containsExactly("", "client-managed", "client-managed", "client-managed");
  }

  @Test
  void aCatalogThatRejectsTheHeaderGetsItOnce() {
    Answer rejected =
        error(
            400, "IllegalArgumentException", "Unsupported access delegation mode: client-managed");

    assertThat(headers(header -> header.isEmpty() ? table(CREDENTIALS) : rejected))
        .containsExactly("", "client-managed", "", "");
  }

  private static List<String> headers(Function<String, Answer> load) {
    try (FakeServer server =
            new FakeServer(
                request ->
                    request.uri().getPath().endsWith("/config")
                        ? Answer.json(200, "{}")
                        : load.apply(request.header(HttpApi.DELEGATION)));
        Catalog catalog =
            Catalogs.open(TestCatalogs.settings("rest", "uri", server.uri()), () -> {})) {
      for (int poll = 0; poll < 3; poll++) {
        TestCatalogs.pointer(catalog, "lake.sales.orders");
      }
      return server.takeRequests().stream()
          .skip(1)
          .map(request -> request.header(HttpApi.DELEGATION))
          .toList();
    }
  }

  private static Answer table(String more) {
    return Answer.json(200, "{\"metadata\": " + new MetadataJson(Path.of("/t")).root + more + "}");
  }

  private static Answer error(int status, String type, String message) {
    return Answer.json(
        status, "{\"error\": {\"type\": \"%s\", \"message\": \"%s\"}}".formatted(type, message));
  }
}
