package io.bergwatch.pipeline.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Product;
import io.bergwatch.Program;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.kafka.EmbeddedBroker;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The packaged product and a real Alertmanager, which tells an inbox what it makes of the alerts.
 */
class AlertmanagerInterop {
  private static final String ROUTE =
      """
      route: {receiver: inbox, group_by: ['...'], group_wait: 1s, group_interval: 1s}
      receivers:
        - name: inbox
          webhook_configs: [{url: '%s', send_resolved: true}]
      """;

  private static final String CONFIGURATION =
      """
      poll-interval: 200ms
      catalogs:
        lake: {type: directory, warehouse: '%s'}
      receivers:
        alerts: {type: alertmanager, url: '%s', resend-interval: 1s}
      rules:
        - {match: '**', team: sales, severity: %s, notify: alerts, freshness: {max-age: 1h}}
      """;

  @TempDir Path folder;
  @AutoClose private final Inbox inbox = new Inbox();
  private final String address = "127.0.0.1:" + EmbeddedBroker.freePort();

  @Test
  void anAlertFiresStaysAndResolves() throws Exception {
    Instant yesterday = Instant.now().minus(Duration.ofDays(1));
    LocalTable orders =
        LocalTable.create(folder.resolve("lake/sales/a \"b\""), LocalTable.ORDERS, yesterday)
            .at(yesterday)
            .append(1);
    configure("warning");
    try (Product product = Product.in(folder)) {
      try (Program first = startAlertmanager()) {
        product.serve();
        first.eventually(() -> assertThat(notifications()).containsExactly("firing warning"));
        assertThat(alerts().at("/0/labels").toString())
            .isEqualTo(
                """
                {"alertname":"BergwatchIncident","catalog":"lake","kind":"stale","severity":"warning",\
                "table":"a \\"b\\"","table_namespace":"sales","team":"sales"}""");

        String firstEnd = alerts().at("/0/endsAt").asText();
        first.eventually(
            () -> assertThat(alerts().at("/0/endsAt").asText()).isGreaterThan(firstEnd));
        assertThat(notifications()).containsExactly("firing warning");
      }

      // Both forget all that they hold in memory, and the alert is there again.
      product.kill();
      try (Program second = startAlertmanager()) {
        product.start().awaitReady();
        second.eventually(
            () -> assertThat(notifications()).containsExactly("firing warning", "firing warning"));

        configure("critical");
        second.eventually(
            () -> assertThat(notifications()).contains("resolved warning", "firing critical"));

        orders.at(Instant.now()).append(1);
        second.eventually(() -> assertThat(notifications()).endsWith("resolved critical"));
        assertThat(alerts()).isEmpty();
        assertThat(product.samples("bergwatch_receiver_refused_total")).containsExactly(0.0);
        assertThat(product.run("test-receiver", "alerts").exitStatus()).isZero();
        assertThat(alerts()).isEmpty();
      }
    }
  }

  private void configure(String severity) throws IOException {
    Files.writeString(
        folder.resolve("bergwatch.yaml"),
        CONFIGURATION.formatted(folder.resolve("lake"), "http://" + address, severity));
  }

  private Program startAlertmanager() throws IOException {
    return startAlertmanager(
        Files.writeString(folder.resolve("alertmanager.yml"), ROUTE.formatted(inbox.url())));
  }

  private Program startAlertmanager(Path configuration) throws IOException {
    return Program.start(
        Program.provided("INTEROP_ALERTMANAGER"),
        "--config.file=" + configuration,
        "--storage.path=" + Files.createTempDirectory(folder, "alertmanager"),
        "--web.listen-address=" + address,
        "--cluster.listen-address=");
  }

  private JsonNode alerts() throws IOException {
    try (InputStream in = URI.create("http://" + address + "/api/v2/alerts").toURL().openStream()) {
      return Json.MAPPER.readTree(in);
    }
  }

  private List<String> notifications() {
    return inbox.accepted().stream()
        .map(Inbox.Request::json)
        .map(sent -> sent.get("status").asText() + " " + sent.at("/commonLabels/severity").asText())
        .toList();
  }

  @Test
  void theInhibitionInTheComposeFilesSilencesATableThatWaits() throws Exception {
    Instant yesterday = Instant.now().minus(Duration.ofDays(1));
    for (String table : List.of("raw", "report")) {
      LocalTable.create(folder.resolve("lake/" + table), LocalTable.ORDERS, yesterday)
          .at(yesterday)
          .append(1);
    }
    configure("warning");
    Files.writeString(
        folder.resolve("bergwatch.yaml"),
        "  - {match: lake.report, depends-on: lake.raw}\n",
        StandardOpenOption.APPEND);

    try (Product product = Product.in(folder);
        Program alertmanager = startAlertmanager(Path.of("deploy/compose/alertmanager.yaml"))) {
      product.serve();
      alertmanager.eventually(
          () ->
              assertThat(
                      alerts()
                          .valueStream()
                          .map(
                              alert ->
                                  alert.at("/labels/table").asText()
                                      + " "
                                      + alert.at("/status/state").asText()))
                  .containsExactlyInAnyOrder("raw active", "report suppressed"));
    }
  }
}
