package io.bergwatch.pipeline.notify;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.engine.Timeline;
import io.bergwatch.model.incident.DeliveryOutcome;
import io.bergwatch.model.incident.Transition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One receiver and its outbox on a fake clock, with no Kafka and no network between them. */
final class OutboxFixture {
  static final String BASE = "https://bergwatch.example.com";
  static final String STALE = "notify: ops\nfreshness: {max-age: 1h}\n";
  static final String ESCALATING =
      "notify: ops\nfreshness: {max-age: {warning: 1h, critical: 3h}}\n";

  private static final Instant START = Timeline.time("07:00");

  /** A message, and how many seconds after the start it was attempted. */
  record Sent(double second, JsonNode json) {}

  final Outbox outbox;
  final List<DeliveryOutcome> outcomes = new ArrayList<>();
  private final Map<Timeline, Integer> published = new HashMap<>();
  private final List<Sent> sent = new ArrayList<>();
  private Reply reply = new Reply.Accepted();
  private Instant now = START;
  private long offset;

  /** The address is never called. */
  OutboxFixture(String keys) {
    this("ops", keys);
  }

  OutboxFixture(String name, String keys) {
    ReceiverSettings read =
        TestConfiguration.receiver("{url: 'http://127.0.0.1:9/never', " + keys + "}");
    ReceiverSettings settings = new ReceiverSettings(name, read.type(), read.values());
    outbox =
        new Outbox(
            Receivers.create(settings, BASE),
            ReceiverFilter.of(settings),
            (incident, outcome) -> outcomes.add(outcome));
  }

  /** A table whose incident opened at 07:00. */
  static Timeline stale(String table, String rule) {
    return new Timeline(table, rule, "06:00").read().at("07:01");
  }

  static Timeline preexisting(String table, String rule) {
    return new Timeline(table, rule, "01:00").at("07:00").read();
  }

  /** Adds the table's transitions that have not been added yet. */
  OutboxFixture publish(Timeline table) {
    List<Transition> all = table.transitions();
    all.stream()
        .skip(published.getOrDefault(table, 0))
        .forEach(each -> outbox.add(offset++, each, now));
    published.put(table, all.size());
    return this;
  }

  OutboxFixture publish(List<Transition> transitions) {
    transitions.forEach(each -> outbox.add(offset++, each, now));
    return this;
  }

  OutboxFixture answer(Reply reply) {
    this.reply = reply;
    return this;
  }

  OutboxFixture pass(double seconds) {
    for (int tick = 0; tick < Math.round(seconds * 20); tick++) {
      outbox.next(now).ifPresent(this::attempt);
      now = now.plusMillis(50);
    }
    return this;
  }

  private void attempt(Message message) {
    JsonNode json = new Inbox.Request("", Map.of(), message.body()).json();
    sent.add(new Sent(Duration.between(START, now).toMillis() / 1000.0, json));
    outbox.onReply(reply, now);
  }

  List<Double> seconds() {
    return sent.stream().map(Sent::second).toList();
  }

  List<JsonNode> messages() {
    return sent.stream().map(Sent::json).toList();
  }

  /** The text at a JSON pointer in each message. */
  List<String> texts(String pointer) {
    return messages().stream().map(message -> message.at(pointer).asText()).toList();
  }
}
