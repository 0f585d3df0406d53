package io.bergwatch.pipeline.notify;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import jakarta.ws.rs.core.Link;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A Teams workflow. Its card holds text runs, since a text block would be read as Markdown. */
final class Teams extends ChatReceiver {
  private static final int LONGEST_TITLE = 200;

  /** Teams allows 28 KB, and counts them in UTF-16. */
  private static final int LARGEST_BYTES = 13_000;

  Teams(ReceiverSettings settings, String baseUrl) {
    super(settings, baseUrl, Duration.ofMillis(250), LARGEST_BYTES);
  }

  @Override
  Object render(Notification notice, List<Item> items, Optional<Link> rest) {
    ObjectNode message = Json.MAPPER.createObjectNode().put("type", "message");
    ObjectNode card =
        message
            .putArray("attachments")
            .addObject()
            .put("contentType", "application/vnd.microsoft.card.adaptive")
            .putObject("content")
            .put("$schema", "http://adaptivecards.io/schemas/adaptive-card.json")
            .put("type", "AdaptiveCard")
            .put("version", "1.4");
    card.putObject("msteams").put("width", "Full");
    ArrayNode body = card.putArray("body");
    run(paragraph(body), Text.clip(notice.title(), LONGEST_TITLE))
        .put("size", "Large")
        .put("weight", "Bolder")
        .put("color", colour(notice));
    for (Item item : items) {
      ArrayNode first = paragraph(body);
      run(first, item.name()).put("weight", "Bolder");
      run(first, ": " + item.detail());
      ArrayNode second = paragraph(body);
      run(second, item.circumstances()).put("isSubtle", true);
      for (Link link : item.links()) {
        run(second, " · ");
        link(second, link);
      }
    }
    rest.ifPresent(link -> link(paragraph(body), link));
    return message;
  }

  private static String colour(Notification notice) {
    if (notice.turn() == NotificationReason.RESOLVED) {
      return "Good";
    }
    return switch (notice.worst().severity()) {
      case INFO -> "Default";
      case WARNING -> "Warning";
      case CRITICAL -> "Attention";
    };
  }

  private static ArrayNode paragraph(ArrayNode body) {
    return body.addObject().put("type", "RichTextBlock").putArray("inlines");
  }

  private static ObjectNode run(ArrayNode paragraph, String text) {
    return paragraph.addObject().put("type", "TextRun").put("text", text);
  }

  private static void link(ArrayNode paragraph, Link link) {
    run(paragraph, link.label())
        .putObject("selectAction")
        .put("type", "Action.OpenUrl")
        .put("url", link.url());
  }
}
