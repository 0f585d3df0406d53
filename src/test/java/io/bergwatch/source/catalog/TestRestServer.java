package io.bergwatch.source.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.iceberg.Table;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** Iceberg's reference REST server on loopback, which can be made to misbehave. */
public final class TestRestServer implements AutoCloseable {
  /** Sees each request before the catalog does. */
  public interface Fault {
    Fault NONE = (request, response) -> false;

    /** Returns whether it has answered in the catalog's place. */
    boolean answers(HttpServletRequest request, HttpServletResponse response) throws Exception;

    /** Applies only to requests whose path and query hold the text. */
    default Fault on(String text) {
      return (request, response) -> target(request).contains(text) && answers(request, response);
    }

    static Fault slow(Duration delay) {
      return (request, response) -> {
        Thread.sleep(delay.toMillis());
        return false;
      };
    }

    static Fault throttling(int retryAfterSeconds) {
      return (request, response) -> {
        response.setIntHeader("Retry-After", retryAfterSeconds);
        return error(429, "TooManyRequestsException", "Slow down").answers(request, response);
      };
    }

    /** An error in the protocol's own form. */
    static Fault error(int status, String type, String message) {
      return answering(
          status,
          "application/json",
          "{\"error\":{\"code\":%d,\"type\":\"%s\",\"message\":\"%s\"}}"
              .formatted(status, type, message));
    }

    static Fault answering(int status, String contentType, String body) {
      return (request, response) -> {
        response.setStatus(status);
        response.setContentType(contentType);
        response.getOutputStream().write(body.getBytes(UTF_8));
        return true;
      };
    }
  }

  private static final int REQUESTS_KEPT = 10_000;

  private final org.apache.iceberg.catalog.Catalog tables;
  private final Server server = new Server();
  private final ServerConnector connector;
  private final BlockingQueue<String> requests = new LinkedBlockingQueue<>(REQUESTS_KEPT);
  private volatile Fault fault = Fault.NONE;

  /** With a catalog whose metadata files are local files in that folder. */
  public TestRestServer(Path warehouse) {
    this(TestCatalogs.sqlite(warehouse, "backend"));
  }

  public TestRestServer(org.apache.iceberg.catalog.Catalog tables) {
    this.tables = tables;
    HttpConfiguration http = new HttpConfiguration();
    // Namespaces are joined with a control character, and names may hold a slash.
    http.setUriCompliance(UriCompliance.UNSAFE);
    connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
    connector.setHost("127.0.0.1");
    server.addConnector(connector);
    ServletContextHandler context = new ServletContextHandler();
    context.getServletHandler().setDecodeAmbiguousURIs(true);
    context.addServlet(new ServletHolder(new FaultyServlet()), "/*");
    server.setHandler(context);
    up();
    connector.setPort(connector.getLocalPort());
  }

  public String uri() {
    return "http://127.0.0.1:" + connector.getPort();
  }

  /** The catalog behind the server, to write to directly. */
  public org.apache.iceberg.catalog.Catalog tables() {
    return tables;
  }

  /** Creates a table from its namespace parts and name, and any namespace that is missing. */
  public Table create(String... name) {
    return TestCatalogs.create(tables, name);
  }

  /** Applies until the next call; {@link Fault#NONE} ends it. */
  public void misbehave(Fault fault) {
    this.fault = fault;
  }

  /** Drops its connections and refuses new ones. */
  public void down() {
    try {
      connector.stop();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    // The port stays open until the thread that accepts on it has woken up.
    await()
        .ignoreException(BindException.class)
        .untilAsserted(
            () ->
                new ServerSocket(connector.getPort(), 1, InetAddress.getLoopbackAddress()).close());
  }

  /** Listens again, on the same port. */
  public void up() {
    try {
      server.start();
      connector.start();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** The requests since the last call, the first 10,000 at most, each as {@code GET /v1/config}. */
  public List<String> takeRequests() {
    List<String> taken = new ArrayList<>();
    requests.drainTo(taken);
    return taken;
  }

  private static String target(HttpServletRequest request) {
    return request.getRequestURI()
        + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
  }

  @Override
  public void close() throws Exception {
    server.stop();
    if (tables instanceof AutoCloseable resource) {
      resource.close();
    }
  }

  private final class FaultyServlet extends RESTCatalogServlet {
    FaultyServlet() {
      super(new RESTCatalogAdapter(tables));
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      String conditional = request.getHeader("If-None-Match") == null ? "" : " (conditional)";
      requests.offer(request.getMethod() + " " + target(request) + conditional);
      try {
        if (!fault.answers(request, response)) {
          super.service(request, response);
        }
      } catch (Exception e) {
        throw new IOException(e);
      }
    }
  }
}
