package io.bergwatch.signal.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.support.text.Text;
import java.util.List;
import java.util.stream.Collectors;

/** Says what a schema change means for those who read the table. */
public final class DriftMessages {
  private DriftMessages() {}

  public static String describe(SchemaChange change) {
    String column = "`" + Text.clip(change.path(), 200) + "`";
    String from = Text.clip(requireNonNullElse(change.from(), "none"), 200);
    String to = Text.clip(requireNonNullElse(change.to(), "none"), 200);
    return switch (change.kind()) {
      case ADDED ->
          column
              + " ("
              + to
              + ") was added"
              + (change.breaking() ? ": writers and strict readers must be updated" : "");
      case DROPPED -> column + " was dropped: queries that name it now fail";
      case RENAMED ->
          "`"
              + from
              + "` was renamed to "
              + column
              + ": queries that use the old name now fail or read another column";
      case RECREATED ->
          column
              + " was dropped and added again (id "
              + from
              + " to "
              + to
              + "): old rows now read as null";
      case TYPE_WIDENED ->
          column + " was widened from " + from + " to " + to + ": old values still read";
      case TYPE_CHANGED ->
          column + " changed from " + from + " to " + to + ": readers of the old type now fail";
      case MADE_OPTIONAL -> column + " became optional: readers may now meet nulls";
      case MADE_REQUIRED -> column + " became required: writers that leave it out now fail";
      case IDENTIFIER_CHANGED ->
          column
              + (to.equals("true") ? " joined" : " left")
              + " the row identifier: upserts now match rows differently";
      case REORDERED ->
          (change.path().isEmpty() ? "the columns" : "the fields of " + column)
              + " were reordered: only readers by position notice";
      case DOC_CHANGED -> "the description of " + column + " changed";
      case DEFAULT_CHANGED -> "the default of " + column + " changed from " + from + " to " + to;
    };
  }

  /** {@code 2 breaking changes since the accepted schema: `a` dropped, `b` renamed to `c`}. */
  static String inBrief(List<SchemaChange> changes, int total) {
    List<String> named = changes.stream().limit(3).map(DriftMessages::inBrief).toList();
    return Text.count(total, "breaking change")
        + " since the accepted schema: "
        + String.join(", ", named)
        + (total > named.size() ? ", and more" : "");
  }

  private static String inBrief(SchemaChange change) {
    String column = "`" + Text.clip(change.path(), 80) + "`";
    return change.kind() == SchemaChange.Kind.RENAMED
        ? "`" + Text.clip(requireNonNull(change.from()), 80) + "` renamed to " + column
        : column + " " + Text.code(change.kind()).replace('_', ' ');
  }

  /** The first few changes, and how many more there are. */
  public static String summarize(List<SchemaChange> changes) {
    int shown = Math.min(changes.size(), 2);
    String first =
        changes.stream()
            .limit(shown)
            .map(DriftMessages::describe)
            .collect(Collectors.joining("; "));
    int more = changes.size() - shown;
    return more == 0 ? first : first + "; and " + Text.count(more, "more breaking change");
  }
}
