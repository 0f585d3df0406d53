package io.bergwatch.source.catalog.rest;

import static io.bergwatch.source.catalog.TestCatalogs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.catalog.http.HttpApi;
import io.bergwatch.source.storage.FakeS3;
import io.bergwatch.source.storage.FakeServer;
import io.bergwatch.source.storage.FakeServer.Answer;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.support.secret.Secrets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CredentialVendingTest {
  private static final TableName ORDERS = TableName.parse("lake.sales.orders");
  private static final String FILE = "s3://lake/orders/metadata/1.json";

  private final FakeS3 files = new FakeS3().put("orders/metadata/1.json", "{}");
  private final FakeServer s3 = new FakeServer(files);
  private final FakeServer server = new FakeServer(this::vend);
  private final AtomicInteger vended = new AtomicInteger();
  private volatile Instant expiresAt = Instant.now().plusSeconds(3600);
  private Catalog catalog;

  private Answer vend(FakeServer.Request request) {
    if (!request.header(HttpApi.DELEGATION).equals("vended-credentials")) {
      return Answer.json(200, "{}");
    }
    return Answer.json(
        200,
        """
        {"config": {"s3.access-key-id": "WIDE", "s3.secret-access-key": "wide-secret",
                    "client.credentials-provider": "com.example.Absent"},
         "storage-credentials": [
           {"prefix": "s3://lake/returns", "config": {"s3.access-key-id": "OTHER"}},
           {"prefix": "s3a://lake/orders/", "config": {"s3.access-key-id": "VENDED%d",
            "s3.secret-access-key": "table-secret", "s3.session-token": "table-session",
            "s3.session-token-expires-at-ms": "%d"}}]}"""
            .formatted(vended.incrementAndGet(), expiresAt.toEpochMilli()));
  }

  private Storage storage(String delegation) {
    catalog =
        Catalogs.open(
            TestCatalogs.settings(
                "rest",
                "uri",
                server.uri(),
                "s3.endpoint",
                s3.uri(),
                "s3.access-key-id",
                "OWN",
                "s3.secret-access-key",
                "own-secret",
                "header." + HttpApi.DELEGATION,
                delegation),
            () -> {});
    return catalog.storage(ORDERS);
  }

  @AfterEach
  void stop() {
    catalog.close();
    server.close();
    s3.close();
  }

  @Test
  void asksOnlyWhenARemoteFileIsRead(@TempDir Path folder) {
    Storage storage = storage("vended-credentials");
    storage.list(folder.toString());
    catalog.list();
    TestCatalogs.locate(catalog, ORDERS.toString(), null);
    assertThat(vended).hasValue(0);

    storage.stat(FILE);
    catalog.storage(ORDERS).stat(FILE);
    storage.stat("s3://lake/elsewhere");

    assertThat(s3.takeRequests()).map(FakeS3::signer).containsExactly("VENDED1", "VENDED1", "WIDE");
    assertThat(Secrets.redact("table-secret table-session")).isEqualTo("[redacted] [redacted]");
  }

  @Test
  void asksAgainWhenCredentialsRunOut() {
    expiresAt = Instant.now();
    Storage storage = storage("vended-credentials");
    storage.stat(FILE);
    storage.stat(FILE);
    assertThat(s3.takeRequests()).map(FakeS3::signer).containsExactly("VENDED1", "VENDED2");
  }

  @Test
  void asksAgainWhenTheStoreRejectsThem() {
    s3.answerWith(
        request ->
            FakeS3.signer(request).equals("VENDED1")
                ? FakeS3.error(400, "ExpiredToken")
                : files.answer(request));
    Storage storage = storage("vended-credentials");
    assertFails(() -> storage.open(FILE), Reason.UNAUTHENTICATED);
    assertThat(storage.open(FILE)).hasContent("{}");
  }

  @Test
  void usesItsOwnCredentialsWhenVendingIsRefused() {
    server.answerWith(
        request -> Answer.json(request.header(HttpApi.DELEGATION).isEmpty() ? 200 : 403, "{}"));
    storage("vended-credentials").stat(FILE);
    assertThat(s3.takeRequests()).map(FakeS3::signer).containsExactly("OWN");
  }

  @Test
  void usesItsOwnCredentialsWhenToldTo() {
    storage("none").stat(FILE);
    assertThat(s3.takeRequests()).map(FakeS3::signer).containsExactly("OWN");
  }
}
