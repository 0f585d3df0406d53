package io.bergwatch.source.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** An HTTP server on loopback that sends scripted answers and records the requests. */
public final class FakeServer implements AutoCloseable {
  public record Request(String method, URI uri, Headers headers, String body) {
    public String header(String name) {
      return requireNonNullElse(headers.getFirst(name), "");
    }

    /** A value of the query, decoded; empty when absent. */
    public String query(String name) {
      return Stream.of(requireNonNullElse(uri.getRawQuery(), "").split("&"))
          .filter(pair -> pair.startsWith(name + "="))
          .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
          .findFirst()
          .orElse("");
    }

    @Override
    public String toString() {
      return method + " " + uri.getPath();
    }
  }

  /** A {@code Content-Length} among the headers may promise more than the body holds. */
  public record Answer(int status, Map<String, String> headers, String body) {
    public static Answer json(int status, String body) {
      return new Answer(status, Map.of("Content-Type", "application/json"), body);
    }

    public static Answer xml(int status, String body) {
      return new Answer(status, Map.of("Content-Type", "application/xml"), body);
    }

    public static Answer html(int status) {
      return new Answer(
          status, Map.of("Content-Type", "text/html"), "<html><body>Sign in</body></html>");
    }
  }

  public interface Handler {
    /** Never answers, until the server is closed. */
    Handler HUNG =
        request -> {
          new CountDownLatch(1).await();
          return null;
        };

    Answer answer(Request request) throws Exception;
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
  private volatile Handler handler;

  public FakeServer(Handler handler) {
    this.handler = handler;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String content = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      Request request =
          new Request(
              exchange.getRequestMethod(),
              exchange.getRequestURI(),
              exchange.getRequestHeaders(),
              content);
      requests.add(request);
      Answer answer = handler.answer(request);
      answer.headers().forEach(exchange.getResponseHeaders()::set);
      byte[] body = answer.body().getBytes(UTF_8);
      long length =
          Long.parseLong(answer.headers().getOrDefault("Content-Length", "" + body.length));
      boolean empty = request.method().equals("HEAD") || length == 0;
      exchange.sendResponseHeaders(answer.status(), empty ? -1 : length);
      if (!empty) {
        exchange.getResponseBody().write(body);
        exchange.getResponseBody().flush();
      }
      if (!empty && length > body.length) {
        throw new IOException("cut short");
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  public String uri() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public void answerWith(Handler handler) {
    this.handler = handler;
  }

  /** The requests since the last call. */
  public List<Request> takeRequests() {
    List<Request> taken = new ArrayList<>();
    requests.drainTo(taken);
    return taken;
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
