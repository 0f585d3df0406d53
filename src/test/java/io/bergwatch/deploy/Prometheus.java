package io.bergwatch.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Product;
import io.bergwatch.Program;
import io.bergwatch.kafka.EmbeddedBroker;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Prometheus and Alertmanager, with the Compose file's settings and loopback addresses. */
final class Prometheus implements AutoCloseable {
  private static final Path COMPOSE = Path.of("deploy/compose");

  private final String address = "127.0.0.1:" + EmbeddedBroker.freePort();
  private final String alertmanagerAddress = "127.0.0.1:" + EmbeddedBroker.freePort();
  private final Program server;
  private final Program alertmanager;

  Prometheus(Path folder, Product target) throws IOException {
    String settings =
        Files.readString(COMPOSE.resolve("prometheus.yaml"))
            .replace("bergwatch:8080", URI.create(target.address()).getAuthority())
            .replace("alertmanager:9093", alertmanagerAddress);
    Files.copy(Path.of("deploy/prometheus/rules.yaml"), folder.resolve("rules.yaml"));
    alertmanager =
        Program.start(
            Program.provided("INTEROP_ALERTMANAGER"),
            "--config.file=" + COMPOSE.resolve("alertmanager.yaml"),
            "--storage.path=" + folder.resolve("alertmanager"),
            "--web.listen-address=" + alertmanagerAddress,
            "--cluster.listen-address=");
    server =
        Program.start(
            tool("prometheus"),
            "--config.file=" + Files.writeString(folder.resolve("prometheus.yaml"), settings),
            "--storage.tsdb.path=" + folder.resolve("prometheus"),
            "--web.listen-address=" + address);
  }

  static Path tool(String name) {
    return Path.of(Program.provided("INTEROP_PROMETHEUS"), name);
  }

  JsonNode query(String expression) throws IOException {
    return get(address, "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8))
        .at("/data/result");
  }

  /** The labels of each alert that Alertmanager holds. */
  List<JsonNode> alerts() throws IOException {
    return get(alertmanagerAddress, "/api/v2/alerts").findValues("labels");
  }

  private static JsonNode get(String host, String path) throws IOException {
    try (InputStream in = URI.create("http://" + host + path).toURL().openStream()) {
      return Json.MAPPER.readTree(in);
    }
  }

  @Override
  public void close() {
    server.close();
    alertmanager.close();
  }
}
