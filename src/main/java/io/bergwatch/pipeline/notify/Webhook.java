package io.bergwatch.pipeline.notify;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookSigningException;
import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One CloudEvent for each transition, signed as the Standard Webhooks specification says. */
final class Webhook implements Receiver {
  static final String SECRET = "secret";

  private static final int MAX_BYTES = 64 << 10;
  private static final int MIN_TEXT_LENGTH = 16;

  private record CloudEvent(
      String specversion,
      String id,
      String source,
      String type,
      String subject,
      Instant time,
      String datacontenttype,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String reason,
      IncidentView data) {}

  private final Endpoint endpoint;
  private final List<com.standardwebhooks.Webhook> signers;
  private final String baseUrl;

  Webhook(ReceiverSettings settings, String baseUrl) {
    endpoint = Endpoint.of(settings);
    signers = settings.all(SECRET, Webhook::signer);
    this.baseUrl = baseUrl;
  }

  private static com.standardwebhooks.Webhook signer(String secret) {
    try {
      var signer = new com.standardwebhooks.Webhook(secret);
      Secrets.register(secret.replaceFirst("^whsec_", ""));
      return signer;
    } catch (IllegalArgumentException | EmptyWebhookSecretException e) {
      // The cause is left out, because its message quotes a character of the key.
      throw new IllegalArgumentException(
          "write it as whsec_ and a key in base64, such as 'openssl rand -base64 32' prints");
    }
  }

  @Override
  public DeliveryLimits limits() {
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
                "urn:bergwatch:catalog:" + Text.urlEncode(incident.catalog()),
                "bergwatch.incident." + Text.code(transition.step()),
                incident.subject(),
                transition.at(),
                "application/json",
                transition.reason(),
                IncidentView.of(incident, baseUrl)));
    Message message = Message.of(transition.id(), event, List.of(incident));
    for (int maxLength = MAX_BYTES / 8;
        message.bytes() > MAX_BYTES && maxLength >= MIN_TEXT_LENGTH;
        maxLength /= 2) {
      message = Message.of(transition.id(), clipped(event, maxLength), List.of(incident));
    }
    return message;
  }

  private static JsonNode clipped(JsonNode node, int maxLength) {
    if (node instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(clipped(field.getValue(), maxLength)));
    } else if (node instanceof ArrayNode array) {
      for (int index = 0; index < array.size(); index++) {
        array.set(index, clipped(array.get(index), maxLength));
      }
    }
    return node.isTextual() ? TextNode.valueOf(Text.clip(node.textValue(), maxLength)) : node;
  }

  @Override
  public CompletableFuture<Reply> send(Message message, Instant now) {
    Map<String, String> headers = new HashMap<>();
    headers.put("Content-Type", "application/cloudevents+json; charset=utf-8");
    headers.put("webhook-id", message.id());
    headers.put("webhook-timestamp", Long.toString(now.getEpochSecond()));
    if (!signers.isEmpty()) {
      headers.put("webhook-signature", signatures(message, now));
    }
    return endpoint.post(message, headers, now);
  }

  private String signatures(Message message, Instant now) {
    StringJoiner signatures = new StringJoiner(" ");
    try {
      for (var signer : signers) {
        signatures.add(signer.sign(message.id(), now.getEpochSecond(), message.body()));
      }
    } catch (WebhookSigningException e) {
      throw new IllegalStateException("Every Java runtime has HmacSHA256", e);
    }
    return signatures.toString();
  }
}
