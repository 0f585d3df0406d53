package io.bergwatch.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A webhook receiver that notes when each table's first incident arrives. */
final class Stopwatch implements AutoCloseable {
  /** Two moments in the life of one incident: when its poll began, and when it arrived here. */
  record Arrival(Instant polledAt, Instant at) {}

  private final Map<String, CompletableFuture<Arrival>> arrivals = new ConcurrentHashMap<>();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  Stopwatch() throws IOException {
    server.createContext("/", this::handle);
    server.start();
    warmUp();
  }

  /** Or the first incident would wait for this receiver's own classes to load. */
  private void warmUp() throws IOException {
    URLConnection connection = URI.create(url()).toURL().openConnection();
    connection.setDoOutput(true);
    Json.MAPPER.writeValue(
        connection.getOutputStream(),
        Map.of("data", Map.of("table", "none", "openedAt", Instant.EPOCH)));
    connection.getInputStream().close();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  Arrival await(SyntheticTable table) {
    return arrival("lake.db." + table.name()).orTimeout(3, TimeUnit.MINUTES).join();
  }

  boolean heardOf(SyntheticTable table) {
    return arrival("lake.db." + table.name()).isDone();
  }

  private CompletableFuture<Arrival> arrival(String table) {
    return arrivals.computeIfAbsent(table, key -> new CompletableFuture<>());
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode incident = Json.MAPPER.readTree(exchange.getRequestBody()).get("data");
      arrival(incident.get("table").asText())
          .complete(new Arrival(Instant.parse(incident.get("openedAt").asText()), Instant.now()));
      exchange.sendResponseHeaders(204, -1);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
