package io.bergwatch.pipeline.notify;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Golden;
import io.bergwatch.engine.Timeline;
import io.bergwatch.support.json.Json;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each type of receiver is sent, pinned. */
class PayloadTest {

  @ParameterizedTest
  @ValueSource(strings = {"webhook", "slack", "teams", "pagerduty", "alertmanager"})
  void anOpeningAndAnEnding(String type) {
    OutboxFixture desk =
        new OutboxFixture(
            "type: " + type + (type.equals("pagerduty") ? ", routing-key: R0UT1NGK3Y" : ""));
    Timeline table =
        OutboxFixture.stale(
            "lake.sales.orders",
            OutboxFixture.STALE + "team: sales\nrunbook: https://wiki.example.com/orders");

    List<JsonNode> messages =
        desk.publish(table).pass(31).publish(table.at("07:45").load()).pass(31).messages();

    // The words of a summary are no released surface.
    String summary = Json.write(table.transitions().get(0).incident().summary());
    Golden.assertMatches(
        "receivers/" + type + ".json",
        Json.MAPPER
            .valueToTree(messages.stream().distinct().toList())
            .toPrettyString()
            .replace(summary.substring(1, summary.length() - 1), "SUMMARY"));
  }
}
