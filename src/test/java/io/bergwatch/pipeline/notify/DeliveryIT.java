package io.bergwatch.pipeline.notify;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Receivers and operators' actions across a {@code kill -9} of the packaged product. */
class DeliveryIT {
  private static final String CONFIGURATION =
      """
      poll-interval: 200ms
      catalogs:
        lake: {type: directory, warehouse: '%s'}
      receivers:
        healthy: {type: webhook, url: '%s'}
        hung: {type: webhook, url: '%s', timeout: 1h}
      rules:
        - {match: '**', notify: [healthy, hung]}
      """;

  @TempDir Path folder;
  @AutoClose private final Inbox healthy = new Inbox();
  @AutoClose private final Inbox hung = new Inbox().hang();
  private Product product;

  @Test
  void aReceiverThatHungGetsEverythingAndOperatorsActionsAreKept() throws IOException {
    List<LocalTable> tables =
        Stream.of("seen", "snoozed", "accepted", "quiet", "later")
            .map(name -> LocalTable.create(folder.resolve("lake/" + name)).append(1))
            .toList();
    Files.writeString(
        folder.resolve("bergwatch.yaml"),
        CONFIGURATION.formatted(folder.resolve("lake"), healthy.url(), hung.url()));
    try (Product running = Product.in(folder)) {
      product = running.serve();
      product.eventually(
          () -> assertThat(product.samples("bergwatch_table_up")).hasSize(5).containsOnly(1.0));
      product.eventually(
          () -> assertThat(product.samples("bergwatch_receiver_active")).containsExactly(1.0, 1.0));

      post("/api/v1/snoozes", "{'pattern': 'lake.quiet', 'duration': '1h', 'note': 'moving'}");
      product.eventually(
          () -> assertThat(product.json("/api/v1/snoozes").get("snoozes")).hasSize(1));
      tables.subList(0, 4).forEach(DeliveryIT::breakSchema);
      String seen = act("lake.seen", "acknowledge", "{'note': 'on it'}");
      String snoozed = act("lake.snoozed", "snooze", "{'duration': '1h', 'note': 'after lunch'}");
      String accepted = act("lake.accepted", "accept", "{'note': 'planned'}");

      // The hung receiver's first request has an hour to run, so none of these has waited for it.
      product.eventually(() -> assertThat(events(healthy)).hasSize(6));
      product.eventually(
          () ->
              assertThat(product.samples("bergwatch_receiver_backlog", "hung"))
                  .containsExactly(6.0));
      assertThat(hung.attempts()).hasSize(1);

      product.kill();
      hung.answer(200);
      breakSchema(tables.get(4));
      product.start().awaitReady();

      product.eventually(() -> assertThat(events(hung)).hasSize(7).isEqualTo(events(healthy)));
      assertThat(hung.accepted().get(0).header("webhook-id"))
          .isEqualTo(hung.attempts().get(0).header("webhook-id"));
      assertThat(product.json("/api/v1/incidents").findValuesAsText("table"))
          .containsOnly("lake.seen", "lake.snoozed", "lake.later");
      assertKept(seen, "acknowledged", "on it");
      assertKept(snoozed, "snoozed", "after lunch");
      assertKept(accepted, "resolved", "planned");
      assertThat(product.json("/api/v1/snoozes").at("/snoozes/0/note").asText())
          .isEqualTo("moving");
      assertThat(product.output()).doesNotContain(hung.url());
    }
  }

  private static void breakSchema(LocalTable table) {
    table.updateSchema(schema -> schema.deleteColumn("customer"));
  }

  /** Acts on the table's incident once it has opened, and returns the incident's address. */
  private String act(String table, String action, String body) {
    String list = "/api/v1/incidents?table=" + table;
    product.eventually(() -> assertThat(product.json(list).get("incidents")).hasSize(1));
    String incident = "/api/v1/incidents/" + product.json(list).at("/incidents/0/id").asText();
    post(incident + "/" + action, body);
    return incident;
  }

  private void post(String path, String body) {
    HttpResponse<String> response = product.post(path, body.replace('\'', '"'));
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 202);
  }

  private void assertKept(String incident, String state, String note) {
    product.eventually(
        () -> {
          assertThat(product.json(incident).get("state").asText()).isEqualTo(state);
          assertThat(product.json(incident).at("/actions/0/note").asText()).isEqualTo(note);
        });
  }

  /** In the order of their first arrival, since a crash may bring a repeat. */
  private static List<String> events(Inbox inbox) {
    return inbox.accepted().stream().map(Inbox.Request::body).distinct().toList();
  }
}
