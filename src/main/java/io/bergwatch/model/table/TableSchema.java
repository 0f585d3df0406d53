package io.bergwatch.model.table;

import io.bergwatch.support.text.Digest;
import io.bergwatch.support.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A schema as a flat list of its fields: parents before their children, siblings in order. */
public record TableSchema(List<Column> columns) {
  private static final int MAX_NOTE_LENGTH = 120;

  public TableSchema {
    columns = List.copyOf(columns);
  }

  public static TableSchema of(Schema schema) {
    List<Column> columns = new ArrayList<>();
    flatten(schema.columns(), null, schema.identifierFieldIds(), columns);
    return new TableSchema(columns);
  }

  private static void flatten(
      List<Types.NestedField> fields,
      @Nullable Integer parentId,
      Set<Integer> identifiers,
      List<Column> into) {
    for (Types.NestedField field : fields) {
      boolean nested = field.type().isNestedType();
      into.add(
          new Column(
              field.fieldId(),
              parentId,
              field.name(),
              nested ? Text.code(field.type().typeId()) : field.type().toString(),
              field.isRequired(),
              identifiers.contains(field.fieldId()),
              shorten(field.doc()),
              shorten(field.initialDefaultLiteral()),
              shorten(field.writeDefaultLiteral())));
      if (nested) {
        flatten(field.type().asNestedType().fields(), field.fieldId(), identifiers, into);
      }
    }
  }

  /** A description or a default as a {@link Column} holds it. */
  public static @Nullable String shorten(@Nullable Object note) {
    if (note == null) {
      return null;
    }
    String text = note.toString();
    return text.length() <= MAX_NOTE_LENGTH
        ? text
        : Text.clip(text, MAX_NOTE_LENGTH - 9) + " " + Digest.of(text).substring(0, 8);
  }

  /** Each field's raw names from the root down, joined with dots, by field id. */
  public Map<Integer, String> paths() {
    Map<Integer, String> paths = new HashMap<>();
    for (Column column : columns) {
      String parent = paths.get(column.parentId());
      paths.put(column.id(), parent == null ? column.name() : parent + "." + column.name());
    }
    return paths;
  }
}
