package io.bergwatch.signal.schema;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.support.text.Text;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Strings;

/** Says what a schema change means for those who read the table. */
public final class DriftMessages {
  public static String describe(SchemaChange change) {
    String column = "`" + Text.clip(change.path(), 200) + "`";
    String from = Text.clip(from(change), 200);
    String to = Text.clip(requireNonNullElse(change.to(), "none"), 200);
    String template =
        switch (change.kind()) {
          case ADDED ->
              "%1$s (%3$s) was added"
                  + (change.breaking() ? ": writers and strict readers must be updated" : "");
          case DROPPED -> "%s was dropped: queries that name it now fail";
          case RENAMED ->
              "`%2$s` was renamed to %1$s: queries that use the old name now fail or read another column";
          case RECREATED ->
              "%s was dropped and added again"
                  + (change.newType() == null ? "" : " as %4$s")
                  + " (id %2$s to %3$s): old rows now read as null";
          case TYPE_WIDENED -> "%s was widened from %s to %s: old values still read";
          case TYPE_CHANGED -> "%s changed from %s to %s: readers of the old type now fail";
          case MADE_OPTIONAL -> "%s became optional: readers may now meet nulls";
          case MADE_REQUIRED -> "%s became required: writers that leave it out now fail";
          case IDENTIFIER_CHANGED ->
              (to.equals("true") ? "%s joined" : "%s left")
                  + " the row identifier: upserts now match rows differently";
          case REORDERED ->
              (change.path().isEmpty() ? "the columns" : "the fields of %s")
                  + " were reordered: only readers by position notice";
          case DOC_CHANGED -> "the description of %s changed";
          case DEFAULT_CHANGED -> "the default of %s changed from %s to %s";
        };
    return template.formatted(column, from, to, change.newType());
  }

  /** A renamed field is shown by its old path, like its new one. */
  private static String from(SchemaChange change) {
    String from = requireNonNullElse(change.from(), "none");
    return change.kind() == SchemaChange.Kind.RENAMED && change.path().endsWith("." + change.to())
        ? Strings.CS.removeEnd(change.path(), change.to()) + from
        : from;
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
        ? "`" + Text.clip(from(change), 80) + "` renamed to " + column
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
