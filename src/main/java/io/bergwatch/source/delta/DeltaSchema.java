package io.bergwatch.source.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.support.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts a Delta schema as UniForm would, with column-mapping ids as field ids. Whatever Delta
 * does not record is copied from the converted schema, so that only real changes differ.
 */
final class DeltaSchema {
  private static final Pattern DECIMAL = Pattern.compile("decimal\\( *(\\d+) *, *(\\d+) *\\)");

  private record FieldKey(@Nullable Integer parentId, String name) {}

  private final String location;
  private final Map<Integer, Column> convertedById = new HashMap<>();
  private final Map<FieldKey, Column> convertedByName = new HashMap<>();
  private final List<Column> columns = new ArrayList<>();
  private int lastGeneratedId = Integer.MAX_VALUE / 2;

  private DeltaSchema(TableSchema converted, String location) {
    this.location = location;
    for (Column column : converted.columns()) {
      convertedById.put(column.id(), column);
      convertedByName.put(new FieldKey(column.parentId(), column.name()), column);
    }
  }

  static TableSchema convert(String json, TableSchema converted, String location) {
    DeltaSchema schema = new DeltaSchema(converted, location);
    JsonNode root = JsonFiles.tree(json, location);
    if (!root.path("fields").isArray()) {
      throw JsonFiles.corrupt(location, "has a schema without fields");
    }
    schema.addFields(root, null, 1);
    return Limits.check(new TableSchema(schema.columns), location);
  }

  private void addFields(JsonNode struct, @Nullable Integer parentId, int depth) {
    for (JsonNode field : struct.path("fields")) {
      JsonNode metadata = field.path("metadata");
      String name = field.path("name").asText();
      int id =
          add(
              metadata.path("delta.columnMapping.id"),
              new FieldKey(parentId, name),
              field.path("type"),
              !field.path("nullable").asBoolean(true),
              metadata.path("comment").textValue());
      addParts(
          field.path("type"),
          id,
          metadata.path("delta.columnMapping.physicalName").asText(name),
          metadata.path("delta.columnMapping.nested.ids"),
          depth + 1);
    }
  }

  /** The ids of list and map elements are stored on the enclosing field, by physical path. */
  private void addParts(JsonNode type, int id, String path, JsonNode nestedIds, int depth) {
    if (type.isObject() && depth > Limits.NESTING) {
      throw Limits.schemaExceeded(location, Limits.NESTING + " levels of nesting");
    }
    addFields(type, id, depth);
    for (String part : List.of("element", "key", "value")) {
      JsonNode partType = type.path(part + "Type");
      if (!partType.isMissingNode()) {
        boolean nullable =
            !part.equals("key")
                && type.path(part.equals("value") ? "valueContainsNull" : "containsNull")
                    .asBoolean(true);
        String partPath = Text.clip(path, 4_000) + "." + part;
        int partId =
            add(nestedIds.path(partPath), new FieldKey(id, part), partType, !nullable, null);
        addParts(partType, partId, partPath, nestedIds, depth + 1);
      }
    }
  }

  private int add(
      JsonNode mappedId, FieldKey key, JsonNode type, boolean required, @Nullable String comment) {
    Column sameName = convertedByName.get(key);
    int id =
        mappedId.isIntegralNumber()
            ? mappedId.intValue()
            : sameName != null ? sameName.id() : ++lastGeneratedId;
    Column sameId = convertedById.get(id);
    columns.add(
        new Column(
            id,
            key.parentId(),
            key.name(),
            icebergType(type.isObject() ? type.path("type").asText() : type.asText()),
            required,
            sameId != null && sameId.identifier(),
            TableSchema.shorten(comment),
            sameId == null ? null : sameId.initialDefault(),
            sameId == null ? null : sameId.writeDefault()));
    return id;
  }

  private static String icebergType(String type) {
    return switch (type) {
      case "byte", "short", "integer" -> "int";
      case "timestamp" -> "timestamptz";
      case "timestamp_ntz" -> "timestamp";
      case "array" -> "list";
      case "void" -> "unknown";
      default -> DECIMAL.matcher(type).replaceFirst("decimal($1, $2)");
    };
  }
}
