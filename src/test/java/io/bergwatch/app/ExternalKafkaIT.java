package io.bergwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.kafka.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExternalKafkaIT {
  private static final String PASSWORD = "marker-kafka-password";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required";

  @TempDir Path folder;

  private final int port = EmbeddedBroker.freePort();
  private final String bootstrap = "127.0.0.1:" + port;
  private String lake;

  @BeforeEach
  void createTable() {
    LocalTable.create(folder.resolve("lake/orders")).append(1);
    lake = folder.resolve("lake").toString();
  }

  @Test
  void anUnreachableClusterIsOneLine() {
    Product.Result result =
        Product.in(folder).run("serve", lake, "--port", "0", "--kafka", bootstrap);

    assertThat(result.exitStatus()).isEqualTo(3);
    assertThat(result.err()).hasLineCount(1).contains("Kafka at " + bootstrap + " is unreachable");
  }

  @Test
  void waitsAliveAndNotReadyForAClusterWithTlsAndSasl() throws Exception {
    Path keys = selfSignedKeys();
    try (Product product = client(keys, PASSWORD)) {
      product.launch("serve", lake, "--kafka", bootstrap, "--wait-for-kafka");
      product.eventually(() -> assertThat(product.output()).contains("Not ready: Kafka at"));
      assertThat(product.get("/q/health/live").statusCode()).isEqualTo(200);
      assertThat(product.get("/q/health/ready").statusCode()).isEqualTo(503);

      try (EmbeddedBroker broker =
          EmbeddedBroker.start(folder.resolve("broker"), port, secured(keys))) {
        product.eventually(
            () -> assertThat(product.samples("bergwatch_table_up")).containsExactly(1.0));

        Product.Result wrong =
            client(keys, "wrong-" + PASSWORD)
                .run("serve", lake, "--port", "0", "--kafka", broker.bootstrap());
        assertThat(wrong.exitStatus()).isEqualTo(2);
        assertThat(wrong.err()).hasLineCount(1).contains("Check the TLS and SASL settings");
        assertThat(wrong.err() + product.output()).doesNotContain(PASSWORD);
      }
    }
  }

  private Product client(Path keys, String password) {
    return Product.in(folder)
        .with("KAFKA_SECURITY_PROTOCOL", "SASL_SSL")
        .with("KAFKA_SASL_MECHANISM", "PLAIN")
        .with(
            "KAFKA_SASL_JAAS_CONFIG",
            LOGIN + " username=\"monitor\" password=\"" + password + "\";")
        .with("KAFKA_SSL_TRUSTSTORE_LOCATION", keys.toString())
        .with("KAFKA_SSL_TRUSTSTORE_PASSWORD", PASSWORD);
  }

  private static Map<String, String> secured(Path keys) {
    return Map.of(
        "listener.security.protocol.map",
        "CLIENTS:SASL_SSL,CONTROLLER:PLAINTEXT",
        "sasl.enabled.mechanisms",
        "PLAIN",
        "sasl.mechanism.inter.broker.protocol",
        "PLAIN",
        "listener.name.clients.plain.sasl.jaas.config",
        "%s username=\"monitor\" password=\"%s\" user_monitor=\"%s\";"
            .formatted(LOGIN, PASSWORD, PASSWORD),
        "ssl.keystore.location",
        keys.toString(),
        "ssl.keystore.password",
        PASSWORD,
        "ssl.truststore.location",
        keys.toString(),
        "ssl.truststore.password",
        PASSWORD);
  }

  private Path selfSignedKeys() throws IOException, InterruptedException {
    Path keys = folder.resolve("keys.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost",
                "-ext",
                "SAN=ip:127.0.0.1",
                "-keystore",
                keys.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    return keys;
  }
}
