package io.bergwatch.source.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.source.storage.JsonFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One field of a partition spec.
 *
 * @param position in the spec, and so in each file's partition tuple
 */
public record PartitionField(int position, int sourceId, String name, String transform) {
  /** Format version 1 keeps a dropped partition field, as void. Such fields are left out. */
  static List<PartitionField> parse(String spec, String location) {
    JsonNode definition = JsonFiles.tree(spec, location);
    JsonNode written = definition.isArray() ? definition : definition.path("fields");
    List<PartitionField> fields = new ArrayList<>();
    for (int position = 0; position < written.size(); position++) {
      JsonNode field = written.path(position);
      int sourceId = field.path("source-id").asInt(field.path("source-ids").path(0).asInt(-1));
      String transform = field.path("transform").asText("identity").toLowerCase(Locale.ROOT);
      if (!transform.equals("void")) {
        fields.add(new PartitionField(position, sourceId, field.path("name").asText(), transform));
      }
    }
    return List.copyOf(fields);
  }

  public boolean isIdentity() {
    return transform.equals("identity");
  }
}
