package io.bergwatch.source.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.support.text.Digest;
import io.bergwatch.support.text.Text;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * The schema, partition spec and sort order of a table, and its earlier schemas.
 *
 * @param hasAlternatives whether it ever had another layout, so that a change could be undone
 */
public record TableLayout(
    TableSchema schema,
    String schemaDigest,
    int schemaId,
    String partitionSpec,
    String sortOrder,
    IcebergFacts.Ids ids,
    boolean hasAlternatives,
    NavigableMap<Integer, String> schemasById,
    Map<Integer, String> specsById) {
  private static final int MAX_DESCRIPTION_LENGTH = 200;

  static TableLayout of(
      DefinitionsById schemas, DefinitionsById specs, DefinitionsById sortOrders, String location) {
    if (schemas.evictedCurrent()) {
      throw Limits.exceeded(
          location,
          "1,000 schemas, or 16 MiB of them, after its current one",
          "Expire snapshots with their unused schemas.");
    }
    String current =
        schemas
            .current()
            .orElseThrow(() -> JsonFiles.corrupt(location, "does not hold its current schema"));
    TableSchema schema = BoundedSchemaParser.parse(current, location);
    int highestSchemaId = schemas.byId().isEmpty() ? schemas.currentId() : schemas.byId().lastKey();
    return new TableLayout(
        schema,
        digest(schema),
        schemas.currentId(),
        describe(specs, "unpartitioned", schema, location),
        describe(sortOrders, "unsorted", schema, location),
        new IcebergFacts.Ids(highestSchemaId, specs.currentId(), sortOrders.currentId()),
        Stream.of(schemas, specs, sortOrders).anyMatch(each -> each.byId().size() > 1),
        schemas.byId(),
        specs.byId().isEmpty() ? Map.of(0, specs.current().orElse("")) : specs.byId());
  }

  /** The ids above the given one, newest first. */
  Set<Integer> schemaIdsAfter(int id) {
    return schemasById.tailMap(id, false).descendingKeySet();
  }

  /** Empty if that schema is damaged: an old schema must not make the table unreadable. */
  Optional<TableSchema> pastSchema(int id) {
    try {
      return Optional.ofNullable(schemasById.get(id))
          .map(text -> BoundedSchemaParser.parse(text, ""));
    } catch (ReadException e) {
      return Optional.empty();
    }
  }

  /** The digest is stored, so it cannot use {@code toString}, which may differ between JDKs. */
  private static String digest(TableSchema schema) {
    StringBuilder text = new StringBuilder();
    for (Column column : schema.columns()) {
      Stream.of(
              column.id(),
              column.parentId(),
              column.name(),
              column.type(),
              column.required(),
              column.identifier(),
              column.doc(),
              column.initialDefault(),
              column.writeDefault())
          .forEach(part -> text.append(part == null ? "\1" : part).append('\0'));
    }
    return Digest.of(text.toString());
  }

  /** {@code day(ts), bucket[16](id)}, or {@code id desc nulls-last}. */
  private static String describe(
      DefinitionsById definitions, String none, TableSchema schema, String location) {
    JsonNode definition = JsonFiles.tree(definitions.current().orElse(""), location);
    StringJoiner fields = new StringJoiner(", ").setEmptyValue(none);
    for (JsonNode field : definition.isArray() ? definition : definition.path("fields")) {
      String transform = field.path("transform").asText("identity");
      // Format version 1 keeps a dropped partition field, as void.
      if (fields.length() <= MAX_DESCRIPTION_LENGTH
          && field.isObject()
          && !transform.equals("void")) {
        int sourceId = field.path("source-id").asInt(field.path("source-ids").path(0).asInt(-1));
        String source = schema.paths().getOrDefault(sourceId, "field " + sourceId);
        String term = transform.equals("identity") ? source : transform + "(" + source + ")";
        fields.add(
            String.join(
                    " ", term, field.path("direction").asText(), field.path("null-order").asText())
                .strip());
      }
    }
    return Text.clip(fields.toString(), MAX_DESCRIPTION_LENGTH);
  }
}
