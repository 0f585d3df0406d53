package io.bergwatch.pipeline.notify;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One CloudEvent for each transition, signed as Standard Webhooks lays down. */
final class Webhook implements Receiver {
  static final String SECRET = "secret";

  private static final int LARGEST_BYTES = 64 << 10;
  private static final int SHORTEST_TEXT = 16;

  private record CloudEvent(
      String specversion,
      String id,
      String source,
      String type,
      String subject,
      Instant time,
      String datacontenttype,
      IncidentView data) {}

  private final Endpoint endpoint;
  private final List<Signature> signatures;
  private final String baseUrl;

  Webhook(ReceiverSettings settings, String baseUrl) {
    endpoint = Endpoint.of(settings);
    signatures = settings.all(SECRET, Signature::new);
    this.baseUrl = baseUrl;
  }

  @Override
  public DeliveryLimits pace() {
    return DeliveryLimits.immediate(1);
  }

  @Override
  public List<Message> compose(List<Transition> batch, Collection<Incident> open, Instant now) {
    return batch.stream().map(this::event).toList();
  }

  private Message event(Transition transition) {
    Incident incident = transition.incident();
    JsonNode event =
        Json.MAPPER.valueToTree(
            new CloudEvent(
                "1.0",
                transition.id(),
                "urn:bergwatch:catalog:" + Links.encode(incident.catalog()),
                "bergwatch.incident." + Text.code(transition.step()),
                incident.subject(),
                transition.at(),
                "application/json",
                IncidentView.of(incident, baseUrl)));
    Message message = Message.of(transition.id(), event);
    for (int longest = LARGEST_BYTES / 8;
        message.bytes() > LARGEST_BYTES && longest >= SHORTEST_TEXT;
        longest /= 2) {
      message = Message.of(transition.id(), clipped(event, longest));
    }
    return message;
  }

  private static JsonNode clipped(JsonNode node, int longest) {
    if (node instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(clipped(field.getValue(), longest)));
    } else if (node instanceof ArrayNode array) {
      for (int index = 0; index < array.size(); index++) {
        array.set(index, clipped(array.get(index), longest));
      }
    }
    return node.isTextual() ? TextNode.valueOf(Text.clip(node.textValue(), longest)) : node;
  }

  @Override
  public CompletableFuture<Reply> send(Message message, Instant now) {
    Map<String, String> headers = new HashMap<>();
    headers.put("Content-Type", "application/cloudevents+json; charset=utf-8");
    headers.put("webhook-id", message.id());
    headers.put("webhook-timestamp", Long.toString(now.getEpochSecond()));
    if (!signatures.isEmpty()) {
      headers.put(
          "webhook-signature",
          signatures.stream().map(key -> key.sign(message, now)).collect(joining(" ")));
    }
    return endpoint.post(message, headers, now);
  }
}
