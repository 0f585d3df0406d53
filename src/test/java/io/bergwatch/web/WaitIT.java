package io.bergwatch.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.catalog.TestRestServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaitIT {
  private static final int SENSORS = 1_000;

  @Test
  void aThousandWaitsCostTheCatalogNothingAndAllEndWithTheLoad(@TempDir Path folder)
      throws Exception {
    try (TestRestServer rest =
            new TestRestServer(Files.createDirectory(folder.resolve("warehouse")));
        Product product = Product.in(folder)) {
      Table orders = rest.create("sales", "orders");
      Files.writeString(
          folder.resolve("bergwatch.yaml"),
          """
          poll-interval: 1000d
          catalogs:
            lake: {type: rest, uri: "%s", list-interval: 1000d}
            real: {type: directory, warehouse: "%s", include: real.spark-missing-hour}
          """
              .formatted(
                  rest.uri(), Path.of("src/test/resources/tables/manifests").toAbsolutePath()));
      product
          .serve()
          .eventually(() -> assertThat(product.json("/api/v1/tables").get("tables")).hasSize(2));
      String route = "/api/v1/tables/lake.sales.orders/wait?dataSince=1h&timeout=";
      rest.takeRequests();

      HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      List<CompletableFuture<HttpResponse<String>>> sensors =
          IntStream.range(0, SENSORS)
              .mapToObj(
                  unused ->
                      http.sendAsync(
                          HttpRequest.newBuilder(URI.create(product.address() + route + "3m"))
                              .build(),
                          HttpResponse.BodyHandlers.ofString()))
              .toList();
      HttpResponse<String> early = product.get(route + "2s");

      io.bergwatch.web.api.Contract.assertDescribed("GET", route, early.statusCode(), early.body());
      assertThat(early.body()).contains("\"ready\":false", "it has none yet");
      assertThat(sensors).noneMatch(CompletableFuture::isDone);
      assertThat(rest.takeRequests()).isEmpty();

      TestCatalogs.append(orders);
      product.post("/api/v1/tables/lake.sales.orders/refresh", "{}");

      assertThat(sensors)
          .allSatisfy(sensor -> assertThat(sensor.join().body()).contains("\"ready\":true"));
      assertThat(rest.takeRequests()).hasSize(1);
      assertThat(Stream.of("event_ts=2026-12-24T12", "event_ts=2026-12-24T13", "day=1"))
          .map(
              partition ->
                  product
                      .run(
                          "wait",
                          "real.spark-missing-hour",
                          "--partition",
                          partition,
                          "--timeout",
                          "2s",
                          "--url",
                          product.address())
                      .exitStatus())
          .containsExactly(0, 1, 2);
    }
  }
}
