package io.bergwatch.signal.schema;

import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.SchemaChange.Kind;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a change is breaking under a rule. */
final class Breakage {
  private final DriftRule rule;
  private final List<Pattern> ignored;

  Breakage(DriftRule rule) {
    this.rule = rule;
    this.ignored = rule.ignore().stream().map(Breakage::pathOrBelow).toList();
  }

  boolean breaks(Kind kind, @Nullable Column column, String path) {
    if (rule.harmless().contains(kind)
        || ignored.stream().anyMatch(each -> each.matcher(path).matches())) {
      return false;
    }
    return rule.breaking().contains(kind) || breaksByDefault(kind, column);
  }

  private static boolean breaksByDefault(Kind kind, @Nullable Column column) {
    return switch (kind) {
      case ADDED -> column != null && column.required() && column.initialDefault() == null;
      case DROPPED, RENAMED, RECREATED, TYPE_CHANGED -> true;
      case MADE_OPTIONAL, MADE_REQUIRED, IDENTIFIER_CHANGED -> true;
      case TYPE_WIDENED, REORDERED, DOC_CHANGED, DEFAULT_CHANGED -> false;
    };
  }

  private static Pattern pathOrBelow(String glob) {
    String path =
        Stream.of(glob.split("\\*+", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
    return Pattern.compile(path + "(\\..*)?", Pattern.DOTALL);
  }
}
