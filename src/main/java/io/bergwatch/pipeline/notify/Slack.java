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

/** A Slack incoming webhook. Only bergwatch's own links are markup. */
final class Slack extends ChatReceiver {
  private static final int LONGEST_HEADER = 150;
  private static final int LONGEST_TEXT = 3000;

  /** Slack states no limit for a whole message, but refuses blocks of not much more than this. */
  private static final int LARGEST_BYTES = 12_000;

  Slack(ReceiverSettings settings, String baseUrl) {
    super(settings, baseUrl, Duration.ofSeconds(1), LARGEST_BYTES);
  }

  @Override
  Object render(Notification notice, List<Item> items, Optional<Link> rest) {
    ObjectNode message = Json.MAPPER.createObjectNode();
    message.put("text", escape(notice.title(), LONGEST_HEADER)).put("mrkdwn", false);
    message.put("unfurl_links", false);
    ArrayNode blocks = message.putArray("blocks");
    blocks.addObject().put("type", "header").set("text", plain(notice.title(), LONGEST_HEADER));
    for (Item item : items) {
      blocks
          .addObject()
          .put("type", "section")
          .set("text", plain(item.name() + ": " + item.detail(), LONGEST_TEXT));
      ArrayNode context = blocks.addObject().put("type", "context").putArray("elements");
      context.add(plain(item.circumstances(), LONGEST_TEXT));
      item.links().forEach(link -> context.add(markup(link)));
    }
    rest.ifPresent(link -> blocks.addObject().put("type", "section").set("text", markup(link)));
    return message;
  }

  private static ObjectNode plain(String text, int longest) {
    return text("plain_text", escape(text, longest)).put("emoji", false);
  }

  private static ObjectNode markup(Link link) {
    String markup = "<" + escape(link.url(), LONGEST_TEXT - 100) + "|" + link.label() + ">";
    return text("mrkdwn", markup).put("verbatim", true);
  }

  private static ObjectNode text(String type, String text) {
    return Json.MAPPER.createObjectNode().put("type", type).put("text", text);
  }

  /** Unescaped, a column named {@code <!channel>} would wake everyone. */
  private static String escape(String text, int longest) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return Text.clip(escaped, longest).replaceFirst("&[a-z]{0,3}…$", "…");
  }
}
