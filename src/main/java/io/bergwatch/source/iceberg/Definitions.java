package io.bergwatch.source.iceberg;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.bergwatch.model.table.Limits;
import io.bergwatch.source.storage.JsonFiles;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The schemas, the partition specs or the sort orders of a file, as JSON text by id. Text, because
 * the id of the current one may come after them all, and most are never looked at.
 */
final class Definitions {
  private static final int MOST_KEPT = 1_000;
  private static final JsonFactory WRITERS = new JsonFactory();

  private final String idKey;
  private final String location;
  private final int longest;
  private final NavigableMap<Integer, String> byId = new TreeMap<>();
  private long keptText;
  private int lastForgottenId = -1;
  private int currentId = -1;
  private @Nullable String onlyOne;
  private int idOfCopy;

  Definitions(String idKey, String location, int longest) {
    this.idKey = idKey;
    this.location = location;
    this.longest = longest;
  }

  void readCurrentId(JsonParser parser) throws IOException {
    currentId = (int) JsonFiles.number(parser, -1);
  }

  /** Format version 1 may have a single definition in place of the list. */
  void readOnlyOne(JsonParser parser) throws IOException {
    onlyOne = parser.currentToken().isStructStart() ? copy(parser) : null;
  }

  void readAll(JsonParser parser) throws IOException {
    JsonFiles.eachElement(
        parser,
        () -> {
          String text = copy(parser);
          String replaced = byId.put(idOfCopy, text);
          keptText += text.length() - (replaced == null ? 0 : replaced.length());
          forgetOldest();
        });
  }

  private void forgetOldest() {
    Iterator<Map.Entry<Integer, String>> oldestFirst = byId.entrySet().iterator();
    while ((keptText > 2L * longest || byId.size() > MOST_KEPT) && oldestFirst.hasNext()) {
      Map.Entry<Integer, String> oldest = oldestFirst.next();
      if (oldest.getKey() != currentId) {
        keptText -= oldest.getValue().length();
        lastForgottenId = Math.max(lastForgottenId, oldest.getKey());
        oldestFirst.remove();
      }
    }
  }

  private String copy(JsonParser parser) throws IOException {
    StringWriter text = new StringWriter();
    idOfCopy = 0;
    try (JsonGenerator out = WRITERS.createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        if (depth == 1 && token.isNumeric() && idKey.equals(parser.currentName())) {
          idOfCopy = (int) JsonFiles.number(parser, 0);
        }
        if (token.isNumeric()) {
          out.writeNumber(parser.getText());
        } else {
          out.copyCurrentEvent(parser);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (text.getBuffer().length() > longest) {
          throw Limits.schemaExceeded(
              location, (longest >> 20) + " MiB in the definition with one " + idKey);
        }
      } while (depth > 0 && parser.nextToken() != null);
    }
    return text.toString();
  }

  /** Negative when the file names none. */
  int currentId() {
    return currentId;
  }

  Optional<String> current() {
    return Optional.ofNullable(byId.getOrDefault(currentId, onlyOne));
  }

  /** Whether the current one may have been among those that did not fit in memory. */
  boolean forgotCurrent() {
    return currentId >= 0 && currentId <= lastForgottenId && current().isEmpty();
  }

  NavigableMap<Integer, String> byId() {
    return byId;
  }
}
