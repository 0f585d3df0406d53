package io.bergwatch.source.catalog.rest;

import static io.bergwatch.source.catalog.TestCatalogs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.storage.FakeServer;
import io.bergwatch.source.storage.FakeServer.Answer;
import io.bergwatch.support.secret.Secrets;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;

class RestAuthenticationTest {
  private final AtomicInteger issued = new AtomicInteger();
  private volatile int lifeSeconds = 3600;
  private final FakeServer tokens =
      new FakeServer(
          request ->
              Answer.json(
                  200,
                  "{\"access_token\":\"issued-%d\",\"token_type\":\"Bearer\",\"expires_in\":%d}"
                      .formatted(issued.incrementAndGet(), lifeSeconds)));
  private final FakeServer server = new FakeServer(request -> Answer.json(200, "{}"));
  private Catalog catalog;

  private Catalog open(String... properties) {
    String[] all =
        Stream.concat(Stream.of("uri", server.uri()), Stream.of(properties)).toArray(String[]::new);
    catalog = Catalogs.open(TestCatalogs.settings("rest", all), () -> {});
    return catalog;
  }

  private Catalog openWithCredential() {
    return open(
        "credential",
        "monitor:client-secret-1",
        "oauth2-server-uri",
        tokens.uri() + "/token?tenant=a",
        "scope",
        "PRINCIPAL_ROLE:ALL");
  }

  private List<String> authorizations() {
    return server.takeRequests().stream()
        .map(request -> request.header("Authorization"))
        .distinct()
        .toList();
  }

  @AfterEach
  void stop() {
    catalog.close();
    tokens.close();
    server.close();
  }

  @Test
  void sendsABearerTokenAndHeaders() {
    open("token", "static-token", "header.Polaris-Realm", "prod").list();
    assertThat(server.takeRequests())
        .extracting(
            request -> request.header("Authorization"), request -> request.header("Polaris-Realm"))
        .containsOnly(tuple("Bearer static-token", "prod"));
  }

  @Test
  void sendsAPasswordAndKeepsItsEncodingSecret() {
    open("auth.type", "basic", "auth.basic.username", "ann", "auth.basic.password", "open sesame")
        .list();
    assertThat(authorizations()).containsExactly("Basic YW5uOm9wZW4gc2VzYW1l");
    assertThat(Secrets.redact("got YW5uOm9wZW4gc2VzYW1l")).isEqualTo("got [redacted]");
  }

  @Test
  void exchangesACredentialForOneToken() {
    openWithCredential().list();
    catalog.list();

    assertThat(authorizations()).containsExactly("Bearer issued-1");
    assertThat(tokens.takeRequests())
        .singleElement()
        .satisfies(
            request ->
                assertThat(request.body().split("&", -1))
                    .containsExactlyInAnyOrder(
                        "grant_type=client_credentials",
                        "client_id=monitor",
                        "client_secret=client-secret-1",
                        "scope=PRINCIPAL_ROLE%3AALL"));
    assertThat(Secrets.redact("issued-1 client-secret-1")).isEqualTo("[redacted] [redacted]");
  }

  @Test
  void renewsATokenAndRecoversFromAnOutageOfTheTokenServer() {
    lifeSeconds = 1;
    openWithCredential().list();
    tokens.answerWith(request -> Answer.html(502));
    await().untilAsserted(() -> assertFails(catalog::list, Reason.SERVER_ERROR, "get a token"));
    server.takeRequests();

    tokens.answerWith(
        request ->
            Answer.json(200, "{\"access_token\":\"after-outage\",\"token_type\":\"bearer\"}"));
    catalog.list();

    assertThat(authorizations()).containsExactly("Bearer after-outage");
  }

  @Test
  void replacesARevokedTokenButNotOverAndOver() {
    openWithCredential().list();
    server.answerWith(
        request -> Answer.json(request.header("Authorization").endsWith("-2") ? 200 : 401, "{}"));
    assertThat(catalog.list().incomplete()).isNull();

    server.answerWith(request -> Answer.json(401, "{}"));
    for (int i = 0; i < 5; i++) {
      assertFails(catalog::list, Reason.UNAUTHENTICATED);
    }
    assertThat(issued.get()).isLessThan(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 401, 403})
  void aWrongCredentialIsNotQuotedEvenIfTheServerQuotesIt(int status) {
    tokens.answerWith(
        request ->
            Answer.json(
                status,
                "{\"error\":\"unauthorized_client\",\"error_description\":\""
                    + request.body()
                    + "\"}"));
    assertThat(
            assertFails(openWithCredential()::list, Reason.UNAUTHENTICATED, "unauthorized_client"))
        .hasMessageNotContaining("client-secret-1");
    assertThat(server.takeRequests()).isEmpty();
  }

  @Test
  void aMalformedTokenIsNotQuoted() {
    tokens.answerWith(request -> Answer.json(200, "{\"access_token\":[\"unregistered\"]}"));
    assertThat(assertFails(openWithCredential()::list, Reason.BAD_RESPONSE))
        .hasMessageNotContaining("unregistered");
  }

  @Test
  void signsWhatItSendsAsAwsWouldVerifyIt() {
    open(
            "rest.sigv4-enabled",
            "true",
            "rest.signing-name",
            "s3tables",
            "rest.signing-region",
            "eu-west-1",
            "rest.access-key-id",
            "KEY",
            "rest.secret-access-key",
            "signing-secret",
            "warehouse",
            "arn:aws:s3tables:eu-west-1:1:bucket/b",
            "prefix",
            "arn%3Aaws%2Fb")
        .list();

    assertThat(server.takeRequests())
        .hasSize(2)
        .allSatisfy(
            request -> assertThat(request.header("Authorization")).isEqualTo(signatureOf(request)));
  }

  /** By the SDK's newer signer, which shares no code with the one that Iceberg uses. */
  private String signatureOf(FakeServer.Request received) {
    SdkHttpRequest.Builder request =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.GET)
            .uri(URI.create(server.uri() + received.uri()));
    request.putHeader("Accept", received.header("Accept"));
    Instant time =
        DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssX")
            .parse(received.header("X-Amz-Date"), Instant::from);
    return AwsV4HttpSigner.create()
        .sign(
            signing ->
                signing
                    .identity(AwsCredentialsIdentity.create("KEY", "signing-secret"))
                    .request(request.build())
                    .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3tables")
                    .putProperty(AwsV4HttpSigner.REGION_NAME, "eu-west-1")
                    .putProperty(AwsV4HttpSigner.SIGNING_CLOCK, Clock.fixed(time, ZoneOffset.UTC)))
        .request()
        .firstMatchingHeader("Authorization")
        .orElseThrow();
  }
}
