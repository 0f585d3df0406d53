package io.bergwatch.source.storage;

import static io.bergwatch.source.catalog.TestCatalogs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.bergwatch.model.table.Reason;
import io.bergwatch.source.storage.FakeServer.Answer;
import io.bergwatch.support.secret.Secrets;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The faults that Azurite, which the interop tests use, cannot simulate. */
class AdlsStorageTest {
  private static final String HOST = "account.dfs.example.invalid";
  private static final String FILE = "abfss://lake@" + HOST + "/t/metadata/v1.metadata.json";

  private final FakeServer server = new FakeServer(request -> error(404, "BlobNotFound"));
  private final Stores stores = stores(Duration.ofSeconds(60));

  private Stores stores(Duration timeout) {
    return new Stores(
        Map.of(
            "adls.connection-string." + HOST,
            server.uri() + "/account",
            "adls.sas-token",
            "sv=2025-01-05&sp=rl&sig=own-signature"),
        timeout);
  }

  private static Answer error(int status, String code) {
    return new Answer(
        status, Map.of("x-ms-error-code", code, "x-ms-request-id", "1", "Retry-After", "3"), "");
  }

  @AfterEach
  void stop() {
    stores.close();
    server.close();
  }

  @Test
  void aVendedSasTokenOverridesTheConfiguredOne() {
    assertThat(
            stores
                .with(Map.of("adls.sas-token.account", "sv=2025-01-05&sp=r&sig=vended-signature"))
                .stat(FILE))
        .isEmpty();
    assertFails(() -> stores.open(FILE), Reason.NOT_FOUND, "does not exist");

    assertThat(server.takeRequests())
        .extracting(FakeServer.Request::method, request -> request.query("sig"))
        .containsExactly(tuple("HEAD", "vended-signature"), tuple("GET", "own-signature"));
    assertThat(Secrets.redact("vended-signature")).isEqualTo("[redacted]");
  }

  @ParameterizedTest
  @CsvSource({
    "403, AuthenticationFailed, UNAUTHENTICATED, expired",
    "403, AuthorizationPermissionMismatch, DENIED, Storage Blob Data Reader",
    "404, ContainerNotFound, NOT_FOUND, ContainerNotFound",
    "503, ServerBusy, THROTTLED, ServerBusy"
  })
  void classifiesEachErrorWithoutRetrying(int status, String code, Reason reason, String words) {
    server.answerWith(request -> error(status, code));
    assertFails(() -> stores.stat(FILE), reason, words);
    assertFails(() -> stores.open(FILE), reason, words);
    assertThat(assertFails(() -> stores.list(Locations.parent(FILE)), reason, words).retryAfter())
        .hasSeconds(3);
    assertThat(server.takeRequests()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 404})
  void aProxyErrorPageIsNotAListingOrAMissingFile(int status) {
    server.answerWith(request -> Answer.html(status));
    assertFails(() -> stores.list(Locations.parent(FILE)), Reason.BAD_RESPONSE);
    assertFails(() -> stores.stat(FILE), Reason.BAD_RESPONSE);
  }

  @Test
  void givesUpOnAHungServer() {
    server.answerWith(FakeServer.Handler.HUNG);
    try (Stores impatient = stores(Duration.ofMillis(300))) {
      assertFails(() -> impatient.stat(FILE), Reason.TIMEOUT);
    }
  }

  @Test
  void sendsNoCredentialToAHostThatOnlyATableNames() {
    String host = server.uri().replace("http://", "");
    assertFails(
        () -> stores.open("abfss://lake@" + host + "/f"),
        Reason.UNSUPPORTED,
        "not a host of Azure Storage");
    assertFails(
        () -> stores.open("abfss://" + HOST + "/f"), Reason.UNSUPPORTED, "names no container");
  }

  @Test
  void aListingStartsAtTheGivenName() {
    String blob =
        "<Blob><Name>t/log/%s</Name><Properties><Last-Modified>Mon, 02 Mar 2026 06:00:00 GMT</Last-Modified><Content-Length>1</Content-Length></Properties></Blob>";
    String page =
        "<EnumerationResults><Blobs>"
            + blob.formatted("07")
            + blob.formatted("08")
            + "</Blobs></EnumerationResults>";
    server.answerWith(
        request ->
            new Answer(
                200, Map.of("x-ms-request-id", "1", "Content-Type", "application/xml"), page));

    assertThat(stores.listAfter("abfss://lake@" + HOST + "/t/log", "07"))
        .map(Storage.Entry::name)
        .containsExactly("08");
    assertThat(server.takeRequests().get(0).query("startFrom")).isEqualTo("t/log/07");
  }
}
