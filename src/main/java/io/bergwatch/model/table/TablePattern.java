package io.bergwatch.model.table;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Selects tables by name. {@code *} stands for any text within one part and {@code **} for any
 * number of parts. A back-quoted part is literal, and letter case counts.
 */
public final class TablePattern {
  private final String text;
  private final List<NameParts.Part> parts;

  private TablePattern(String text) {
    this.text = text;
    this.parts = NameParts.split(text);
  }

  /** Throws {@link IllegalArgumentException}, with the remedy, when the text is no pattern. */
  @JsonCreator
  public static TablePattern parse(String text) {
    return new TablePattern(text);
  }

  /** The pattern that matches this table alone, even if its name holds a star. */
  public static TablePattern of(TableName table) {
    return new TablePattern(
        table.parts().stream()
            .map(part -> part.matches("[\\w-]+") ? part : NameParts.quote(part))
            .collect(joining(".")));
  }

  /** Whether the table is included, as all are by an empty list, and is not excluded. */
  public static boolean selects(
      List<TablePattern> include, List<TablePattern> exclude, TableName table) {
    return (include.isEmpty() || anyMatches(include, table)) && !anyMatches(exclude, table);
  }

  public static boolean anyMatches(List<TablePattern> patterns, TableName table) {
    for (TablePattern pattern : patterns) {
      if (pattern.matches(table)) {
        return true;
      }
    }
    return false;
  }

  /** The one table that this matches, if it has no wildcard. */
  public Optional<TableName> literal() {
    boolean wild = parts.stream().anyMatch(part -> !part.quoted() && part.text().contains("*"));
    return wild || parts.size() < 2 ? Optional.empty() : Optional.of(TableName.parse(text));
  }

  public boolean matches(TableName table) {
    List<String> name = table.parts();
    return reachable(name)[name.size()];
  }

  /** Whether some table below these leading name parts could match: if not, skip listing them. */
  public boolean mayMatchBelow(List<String> leadingParts) {
    for (int i = 0; i < parts.size(); i++) {
      if (isAnyDepth(parts.get(i)) || i == leadingParts.size()) {
        return true;
      }
      if (!fits(parts.get(i), leadingParts.get(i))) {
        return false;
      }
    }
    return false;
  }

  /** Whether a name of this many parts, or of more, could match. */
  public boolean allowsParts(int count) {
    return parts.size() >= count || parts.stream().anyMatch(TablePattern::isAnyDepth);
  }

  /** Whether every table below these leading name parts matches, at any depth. */
  public boolean matchesAllBelow(List<String> leadingParts) {
    return isAnyDepth(parts.get(parts.size() - 1)) && reachable(leadingParts)[leadingParts.size()];
  }

  /** For each count of leading name parts, whether the whole pattern can consume just those. */
  private boolean[] reachable(List<String> name) {
    boolean[] reached = new boolean[name.size() + 1];
    reached[0] = true;
    for (NameParts.Part part : parts) {
      boolean[] next = new boolean[reached.length];
      for (int i = 0; i < next.length; i++) {
        next[i] =
            isAnyDepth(part)
                ? reached[i] || (i > 0 && next[i - 1])
                : i > 0 && reached[i - 1] && fits(part, name.get(i - 1));
      }
      reached = next;
    }
    return reached;
  }

  private static boolean isAnyDepth(NameParts.Part part) {
    return !part.quoted() && part.text().equals("**");
  }

  private static boolean fits(NameParts.Part part, String name) {
    if (part.quoted() || part.text().indexOf('*') < 0) {
      return part.text().equals(name);
    }
    String[] pieces = part.text().split("\\*", -1);
    if (!name.startsWith(pieces[0])) {
      return false;
    }
    int consumed = pieces[0].length();
    for (int i = 1; i < pieces.length - 1; i++) {
      int found = name.indexOf(pieces[i], consumed);
      if (found < 0) {
        return false;
      }
      consumed = found + pieces[i].length();
    }
    String tail = pieces[pieces.length - 1];
    return name.length() - consumed >= tail.length() && name.endsWith(tail);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TablePattern pattern && text.equals(pattern.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @JsonValue
  @Override
  public String toString() {
    return text;
  }
}
