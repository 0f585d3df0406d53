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
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The schema, partition spec and sort order of a table, and the schemas that it had before. */
public final class Layout {
  private static final int LONGEST_DESCRIPTION = 200;

  private final NavigableMap<Integer, String> schemasById;
  private final TableSchema schema;
  private final String schemaDigest;
  private final int schemaId;
  private final String partitionSpec;
  private final String sortOrder;
  private final IcebergFacts.Ids ids;
  private final boolean hasAlternatives;

  Layout(Definitions schemas, Definitions specs, Definitions sortOrders, String location) {
    if (schemas.forgotCurrent()) {
      throw Limits.exceeded(
          location,
          "1,000 schemas, or 16 MiB of them, after its current one",
          "Expire snapshots with their unused schemas.");
    }
    String current =
        schemas
            .current()
            .orElseThrow(() -> JsonFiles.corrupt(location, "does not hold its current schema"));
    schemasById = schemas.byId();
    schema = SchemaJson.parse(current, location);
    schemaDigest = digest(schema);
    schemaId = schemas.currentId();
    partitionSpec = describe(specs, "unpartitioned", location);
    sortOrder = describe(sortOrders, "unsorted", location);
    ids =
        new IcebergFacts.Ids(
            schemasById.isEmpty() ? schemaId : schemasById.lastKey(),
            specs.currentId(),
            sortOrders.currentId());
    hasAlternatives =
        Stream.of(schemas, specs, sortOrders).anyMatch(each -> each.byId().size() > 1);
  }

  public TableSchema schema() {
    return schema;
  }

  String schemaDigest() {
    return schemaDigest;
  }

  int schemaId() {
    return schemaId;
  }

  String partitionSpec() {
    return partitionSpec;
  }

  String sortOrder() {
    return sortOrder;
  }

  IcebergFacts.Ids ids() {
    return ids;
  }

  /** Whether the table ever had another layout, to which it could have gone and come back. */
  boolean hasAlternatives() {
    return hasAlternatives;
  }

  /** The ids above the given one, newest first. */
  Set<Integer> schemaIdsAfter(int id) {
    return schemasById.tailMap(id, false).descendingKeySet();
  }

  /** Empty when that schema is damaged: the past is no reason to refuse a table. */
  Optional<TableSchema> pastSchema(int id) {
    try {
      return Optional.ofNullable(schemasById.get(id)).map(text -> SchemaJson.parse(text, ""));
    } catch (ReadException e) {
      return Optional.empty();
    }
  }

  /** Spelled out here because it is stored, and a record's own text may differ between JDKs. */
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
  private String describe(Definitions definitions, String none, String location) {
    JsonNode definition = JsonFiles.tree(definitions.current().orElse(""), location);
    StringJoiner fields = new StringJoiner(", ").setEmptyValue(none);
    for (JsonNode field : definition.isArray() ? definition : definition.path("fields")) {
      String transform = field.path("transform").asText("identity");
      // Format version 1 keeps a dropped partition field, as void.
      if (fields.length() <= LONGEST_DESCRIPTION && field.isObject() && !transform.equals("void")) {
        String source =
            pathOf(field.path("source-id").asInt(field.path("source-ids").path(0).asInt(-1)));
        String term = transform.equals("identity") ? source : transform + "(" + source + ")";
        fields.add(
            String.join(
                    " ", term, field.path("direction").asText(), field.path("null-order").asText())
                .strip());
      }
    }
    return Text.clip(fields.toString(), LONGEST_DESCRIPTION);
  }

  private String pathOf(int id) {
    return schema.columns().stream()
        .filter(column -> column.id() == id)
        .findAny()
        .map(
            column ->
                column.parentId() == null
                    ? column.name()
                    : pathOf(column.parentId()) + "." + column.name())
        .orElse("field " + id);
  }
}
