package io.bergwatch.interop;

import static io.bergwatch.source.catalog.TestCatalogs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Product;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.storage.FakeServer;
import io.bergwatch.source.storage.Stores;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against SeaweedFS, with a key that may only read and list. */
class S3Interop {
  private static Servers servers;
  private static String endpoint;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    servers = new Servers(folder);
    endpoint = servers.seaweedFs().s3();
  }

  @AfterAll
  static void stop() {
    servers.close();
  }

  @Test
  void aStoppedWriterIsStaleUntilItAppendsAndADroppedColumnIsDrift(@TempDir Path folder) {
    Map<String, String> properties =
        new HashMap<>(Servers.s3(endpoint, Servers.WRITER_KEY, Servers.WRITER_SECRET));
    properties.putAll(
        Map.of(
            "type",
            "sql",
            "uri",
            "sqlite:///" + folder.resolve("writer.db"),
            "warehouse",
            "s3://lake/warehouse"));
    Map<String, Map<String, String>> writer = Map.of("writer", properties);
    Servers.write(writer, "create:sales.orders");

    try (FakeServer hook = new FakeServer(request -> FakeServer.Answer.json(200, "{}"));
        Product product =
            Product.in(folder)
                .with("AWS_ENDPOINT_URL_S3", endpoint)
                .with("AWS_ACCESS_KEY_ID", Servers.READER_KEY)
                .with("AWS_SECRET_ACCESS_KEY", Servers.READER_SECRET)) {
      List<String> delivered = new ArrayList<>();
      Consumer<String> awaitDelivery =
          expected ->
              product.eventually(
                  () -> {
                    for (FakeServer.Request request : hook.takeRequests()) {
                      JsonNode event = Json.MAPPER.readTree(request.body());
                      delivered.add(
                          String.join(
                              " ",
                              event.path("type").asText(),
                              event.at("/data/kind").asText(),
                              event.at("/data/table").asText()));
                    }
                    assertThat(delivered)
                        .contains("bergwatch.incident." + expected + " warehouse.sales.orders");
                  });
      product.serve(
          "s3://lake/warehouse",
          "--max-age",
          "15s",
          "--poll-interval",
          "1s",
          "--webhook",
          hook.uri());

      awaitDelivery.accept("opened stale");
      assertThat(delivered).hasSize(1);

      Servers.write(writer, "append:sales.orders");
      awaitDelivery.accept("resolved stale");
      assertThat(delivered).noneMatch(event -> event.contains("schema_drift"));

      Servers.write(writer, "drop_column:sales.orders");
      awaitDelivery.accept("opened schema_drift");

      // The first may have been stale from the start; this time the writer stopped while watched.
      delivered.removeIf(event -> event.contains("schema_drift"));
      delivered.remove(0);
      awaitDelivery.accept("opened stale");
    }
  }

  @Test
  void tellsAWrongKeyFromAMissingFile() {
    try (Stores right =
            new Stores(
                Servers.s3(endpoint, Servers.READER_KEY, Servers.READER_SECRET), Product.PATIENCE);
        Stores wrong =
            new Stores(
                Servers.s3(endpoint, Servers.READER_KEY, "wrong-secret"), Product.PATIENCE)) {
      assertThat(right.stat("s3://lake/absent")).isEmpty();
      assertThat(right.list("s3://lake/absent")).isEmpty();
      assertFails(() -> right.open("s3://lake/absent"), Reason.NOT_FOUND, "does not exist");
      assertFails(
          () -> wrong.stat("s3://lake/absent"), Reason.UNAUTHENTICATED, "SignatureDoesNotMatch");
      assertFails(() -> wrong.list("s3://lake"), Reason.UNAUTHENTICATED);
    }
  }
}
