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
 * The schemas, partition specs or sort orders of a file, as JSON text by id. They are not parsed
 * yet, because the current id may come later in the file and most are never used.
 */
final class DefinitionsById {
  private static final int MAX_DEFINITIONS = 1_000;
  private static final JsonFactory JSON = new JsonFactory();

  private final String idKey;
  private final String location;
  private final int maxLength;
  private final NavigableMap<Integer, String> byId = new TreeMap<>();
  private long totalLength;
  private int maxEvictedId = -1;
  private int currentId = -1;
  private @Nullable String single;
  private int idOfCopy;

  DefinitionsById(String idKey, String location, int maxLength) {
    this.idKey = idKey;
    this.location = location;
    this.maxLength = maxLength;
  }

  void readCurrentId(JsonParser parser) throws IOException {
    currentId = (int) JsonFiles.number(parser, -1);
  }

  /** Format version 1 may have a single definition in place of the list. */
  void readSingle(JsonParser parser) throws IOException {
    single = parser.currentToken().isStructStart() ? copy(parser) : null;
  }

  void readAll(JsonParser parser) throws IOException {
    JsonFiles.eachElement(
        parser,
        () -> {
          String text = copy(parser);
          String replaced = byId.put(idOfCopy, text);
          totalLength += text.length() - (replaced == null ? 0 : replaced.length());
          evictOldest();
        });
  }

  private void evictOldest() {
    Iterator<Map.Entry<Integer, String>> oldestFirst = byId.entrySet().iterator();
    while ((totalLength > 2L * maxLength || byId.size() > MAX_DEFINITIONS)
        && oldestFirst.hasNext()) {
      Map.Entry<Integer, String> oldest = oldestFirst.next();
      if (oldest.getKey() != currentId) {
        totalLength -= oldest.getValue().length();
        maxEvictedId = Math.max(maxEvictedId, oldest.getKey());
        oldestFirst.remove();
      }
    }
  }

  private String copy(JsonParser parser) throws IOException {
    StringWriter text = new StringWriter();
    idOfCopy = 0;
    try (JsonGenerator out = JSON.createGenerator(text)) {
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
        if (text.getBuffer().length() > maxLength) {
          throw Limits.schemaExceeded(
              location, (maxLength >> 20) + " MiB in the definition with one " + idKey);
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
    return Optional.ofNullable(byId.getOrDefault(currentId, single));
  }

  /** Whether the current definition may have been evicted to save memory. */
  boolean evictedCurrent() {
    return currentId >= 0 && currentId <= maxEvictedId && current().isEmpty();
  }

  NavigableMap<Integer, String> byId() {
    return byId;
  }
}
