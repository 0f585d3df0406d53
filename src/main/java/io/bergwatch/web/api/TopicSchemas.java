package io.bergwatch.web.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.json.SchemaName;
import java.util.List;
import java.util.Map;

/** The JSON Schemas of the values on the public topics. */
final class TopicSchemas {
  static final Map<String, JsonNode> BY_TOPIC =
      Map.of(
          "changes", schema("changes", FeedEntry.class),
          "incidents", schema("incidents", Transition.class));

  private static JsonNode schema(String topic, Class<?> value) {
    ObjectNode schema =
        Json.MAPPER
            .createObjectNode()
            .put("$schema", "https://json-schema.org/draft/2020-12/schema")
            .put("title", "A value on the topic bergwatch." + topic)
            .put("description", "Later releases may add fields, types and enumerated values.")
            .put("$ref", "#/$defs/" + value.getAnnotation(SchemaName.class).value());
    schema.putObject("properties").putObject("v").put("const", 1);
    schema.putArray("required").add("v");
    return schema.set("$defs", JsonSchemas.of(List.of(value), "$defs"));
  }
}
