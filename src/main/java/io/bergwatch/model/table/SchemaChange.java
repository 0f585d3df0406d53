package io.bergwatch.model.table;

import io.bergwatch.support.json.SchemaName;
import org.jspecify.annotations.Nullable;

/**
 * One difference between two schemas.
 *
 * @param fieldId null when the root's fields were reordered
 * @param path the new path, or the old one of a dropped field
 * @param from the old name, type, id or text, as fits the kind
 * @param newType of a column that was dropped and added again with another type
 */
@SchemaName("SchemaChange")
public record SchemaChange(
    Kind kind,
    @Nullable Integer fieldId,
    String path,
    @Nullable String from,
    @Nullable String to,
    boolean breaking,
    @Nullable String newType) {

  /** What happened to the field. */
  @SchemaName("SchemaChange.Kind")
  public enum Kind {
    ADDED,
    DROPPED,
    RENAMED,
    RECREATED,
    TYPE_WIDENED,
    TYPE_CHANGED,
    MADE_OPTIONAL,
    MADE_REQUIRED,
    IDENTIFIER_CHANGED,
    REORDERED,
    DOC_CHANGED,
    DEFAULT_CHANGED
  }
}
