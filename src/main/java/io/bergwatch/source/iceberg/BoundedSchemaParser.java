package io.bergwatch.source.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.SchemaParser;

/** Checks that a schema is within the limits, then parses it with Iceberg's parser. */
final class BoundedSchemaParser {
  /** Iceberg keeps several indexes of full field names, so their total length is limited. */
  private static final long MAX_PATH_CHARS = 8 << 20;

  private final String location;
  private final List<ObjectNode> fields = new ArrayList<>();
  private int types;
  private long pathChars;

  private BoundedSchemaParser(String location) {
    this.location = location;
  }

  static TableSchema parse(String text, String location) {
    BoundedSchemaParser schema = new BoundedSchemaParser(location);
    JsonNode root = JsonFiles.tree(text, location);
    schema.checkLimits(root, 0, 0);
    try {
      return Limits.check(schema.convert(root), location);
    } catch (ReadException e) {
      throw e;
    } catch (RuntimeException e) {
      String cause = Text.clip(String.valueOf(e.getMessage()), 200);
      throw JsonFiles.corrupt(location, "has a schema that Iceberg rejects (" + cause + ")");
    }
  }

  private TableSchema convert(JsonNode root) {
    if (root instanceof ObjectNode object) {
      object.putIfAbsent("type", object.textNode("struct"));
    }
    try {
      return TableSchema.of(SchemaParser.fromJson(root));
    } catch (RuntimeException e) {
      // Writers encode default values differently, and the table can be monitored without them.
      fields.forEach(field -> field.remove(List.of("initial-default", "write-default")));
      return TableSchema.of(SchemaParser.fromJson(root));
    }
  }

  private void checkLimits(JsonNode type, int depth, long pathLength) {
    pathChars += pathLength;
    if (depth > Limits.NESTING) {
      throw Limits.schemaExceeded(location, Limits.NESTING + " levels of nesting");
    }
    if (types++ > Limits.FIELDS) {
      throw Limits.schemaExceeded(location, Text.count(Limits.FIELDS, "field") + " in a schema");
    }
    if (pathChars > MAX_PATH_CHARS) {
      throw Limits.schemaExceeded(location, "8 MiB of full field names in a schema");
    }
    for (JsonNode field : type.path("fields")) {
      if (field instanceof ObjectNode object) {
        fields.add(object);
        checkLimits(
            field.path("type"), depth + 1, pathLength + field.path("name").asText().length() + 1);
      }
    }
    for (String part : List.of("element", "key", "value")) {
      if (type.has(part)) {
        checkLimits(type.path(part), depth + 1, pathLength + part.length() + 1);
      }
    }
  }
}
