package io.bergwatch.pipeline.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP server on loopback that keeps what it is sent, and answers as it is told to. */
public final class Inbox implements AutoCloseable {

  /** A request, with its headers' names in lower case. */
  public record Request(String path, Map<String, List<String>> headers, String body) {
    public JsonNode json() {
      try {
        return Json.MAPPER.readTree(body);
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(e);
      }
    }

    public String header(String name) {
      return headers.containsKey(name) ? headers.get(name).get(0) : null;
    }
  }

  private record Answer(int status, String body, Map<String, String> headers) {}

  private final List<Request> attempts = new CopyOnWriteArrayList<>();
  private final List<Request> accepted = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private volatile Answer answer;

  public Inbox() {
    answer(200);
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  private void handle(HttpExchange exchange) throws IOException {
    Answer given = answer;
    Map<String, List<String>> headers = new HashMap<>();
    exchange
        .getRequestHeaders()
        .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values));
    Request request =
        new Request(
            exchange.getRequestURI().toString(),
            headers,
            new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    attempts.add(request);
    if (given == null) {
      return;
    }
    if (given.status() / 100 == 2) {
      accepted.add(request);
    }
    given.headers().forEach(exchange.getResponseHeaders()::add);
    byte[] body = given.body().getBytes(UTF_8);
    try (exchange) {
      exchange.sendResponseHeaders(given.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
  }

  public Inbox answer(int status) {
    return answer(status, "", Map.of());
  }

  public Inbox answer(int status, String body, Map<String, String> headers) {
    answer = new Answer(status, body, headers);
    return this;
  }

  /** From now on, takes each request and leaves it unanswered. */
  public Inbox hang() {
    answer = null;
    return this;
  }

  public List<Request> attempts() {
    return List.copyOf(attempts);
  }

  /** The requests that were answered with success. */
  public List<Request> accepted() {
    return List.copyOf(accepted);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
