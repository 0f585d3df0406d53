package io.bergwatch.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Program;
import io.bergwatch.kafka.EmbeddedBroker;
import io.bergwatch.support.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;

/** A real kube-apiserver on a real etcd. It has no controllers and no nodes, so no pod runs. */
final class ApiServer implements AutoCloseable {
  private final String token = UUID.randomUUID().toString();
  private final int port = EmbeddedBroker.freePort();
  private final Certificate certificate;
  private final HttpClient http;
  private final Program etcd;
  private final Program server;

  ApiServer(Path folder) throws Exception {
    certificate = Certificate.create(folder, "apiserver");
    http = HttpClient.newBuilder().sslContext(certificate.trust()).build();
    String store = "http://127.0.0.1:" + EmbeddedBroker.freePort();
    etcd =
        Program.start(
            Chart.tool("etcd"),
            "--data-dir=" + folder.resolve("etcd"),
            "--listen-client-urls=" + store,
            "--advertise-client-urls=" + store,
            "--listen-peer-urls=http://127.0.0.1:" + EmbeddedBroker.freePort(),
            "--unsafe-no-fsync");
    server =
        Program.start(
            Chart.tool("kube-apiserver"),
            "--etcd-servers=" + store,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--secure-port=" + port,
            "--tls-cert-file=" + certificate.certificate(),
            "--tls-private-key-file=" + certificate.key(),
            "--token-auth-file="
                + Files.writeString(folder.resolve("tokens"), token + ",admin,1,system:masters"),
            "--service-account-key-file=" + certificate.key(),
            "--service-account-signing-key-file=" + certificate.key(),
            "--service-account-issuer=test",
            "--service-cluster-ip-range=10.0.0.0/24");
    server.eventually(() -> assertThat(send("/readyz", null).statusCode()).isEqualTo(200));
  }

  Program helm(Object... arguments) {
    Stream<String> here =
        Stream.of(
            "--kube-apiserver=https://127.0.0.1:" + port,
            "--kube-ca-file=" + certificate.certificate(),
            "--kube-token=" + token);
    return Chart.helm(Stream.concat(Stream.of(arguments), here).toArray());
  }

  JsonNode get(String path) throws Exception {
    HttpResponse<String> response = send(path, null);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.MAPPER.readTree(response.body());
  }

  void create(String path, JsonNode resource) throws Exception {
    HttpResponse<String> response = send(path, resource);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(201);
  }

  /** Posts the resource, if there is one. */
  HttpResponse<String> send(String path, JsonNode resource) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + path))
            .headers("Authorization", "Bearer " + token, "Content-Type", "application/json");
    if (resource != null) {
      request.POST(HttpRequest.BodyPublishers.ofString(resource.toString()));
    }
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  @Override
  public void close() {
    server.close();
    etcd.close();
  }
}
