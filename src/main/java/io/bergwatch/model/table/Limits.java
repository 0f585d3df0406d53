package io.bergwatch.model.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.support.text.Text;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Size limits. A table that exceeds one is unreadable, and other tables are not affected. */
public final class Limits {
  /** Of one metadata or log file, uncompressed. */
  public static final long FILE_BYTES = 1L << 30;

  public static final int SNAPSHOTS = 250_000;

  /** Of one schema, counted at every depth. */
  public static final int FIELDS = 50_000;

  /** Structs, lists and maps inside one another. */
  public static final int NESTING = 100;

  /** Of one schema as its file spells it. */
  public static final int SCHEMA_JSON_BYTES = 8 << 20;

  /** Of the names, types and notes of one schema, and of all schemas in one Kafka record. */
  public static final int SCHEMA_TEXT = 3 << 20;

  /** An error that reads "{@code location} has more than {@code limit}". */
  public static ReadException exceeded(String location, String limit, String remedy) {
    return new ReadException(
        Reason.TOO_LARGE,
        location + " has more than " + limit + ", the most that bergwatch reads. " + remedy);
  }

  /** The error for a schema that is too large. */
  public static ReadException schemaExceeded(String location, String limit) {
    return exceeded(location, limit, "Simplify the schema, or exclude the table.");
  }

  /** Returns the schema, if it is within the limits and each field has an id of its own. */
  public static TableSchema check(TableSchema schema, String location) {
    if (schema.columns().size() > FIELDS) {
      throw schemaExceeded(location, Text.count(FIELDS, "field") + " in a schema");
    }
    if (textOf(schema) > SCHEMA_TEXT) {
      throw schemaExceeded(location, "3 MiB of names and descriptions in a schema");
    }
    Set<Integer> ids = new HashSet<>();
    for (Column column : schema.columns()) {
      if (column.id() < 0 || !ids.add(column.id())) {
        throw new ReadException(
            Reason.CORRUPT,
            "%s has a schema whose field id %s is negative or used twice. Report this as a bug in its writer."
                .formatted(location, column.id()));
      }
    }
    return schema;
  }

  /** About how many bytes the schema takes in a record, where repeated keys cost little. */
  public static long textOf(TableSchema schema) {
    return schema.columns().stream()
        .flatMap(
            column ->
                Stream.of(
                    column.name(),
                    column.type(),
                    column.doc(),
                    column.initialDefault(),
                    column.writeDefault()))
        .filter(Objects::nonNull)
        .mapToLong(text -> text.getBytes(UTF_8).length + 4)
        .sum();
  }
}
