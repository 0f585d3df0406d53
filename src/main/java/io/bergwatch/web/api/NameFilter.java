package io.bergwatch.web.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.web.ApiException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters that choose by name and team, for tables and incidents alike. */
final class NameFilter {
  static final List<String> PARAMETERS = List.of("q", "catalog", "namespace", "team");
  private static final int LONGEST_SEARCH = 500;

  private final Parameters parameters;
  private final @Nullable String namespace;
  private final @Nullable TablePattern pattern;
  private final List<String> words;
  private final Map<String, Map<List<String>, Boolean>> namespacesJudged = new HashMap<>();

  NameFilter(Parameters parameters) {
    String search = requireNonNullElse(parameters.text("q"), "").strip();
    if (search.length() > LONGEST_SEARCH) {
      throw ApiException.badRequest("'q' is over " + LONGEST_SEARCH + " characters. Shorten it.");
    }
    this.parameters = parameters;
    this.namespace = parameters.text("namespace");
    this.pattern = asPattern(search);
    this.words =
        Stream.of(search.toLowerCase(Locale.ROOT).split("\\s+", -1))
            .filter(word -> !word.isEmpty())
            .distinct()
            .toList();
  }

  /** The table is null for what concerns a whole catalog, and the name is then the catalog's. */
  boolean covers(String name, String catalog, @Nullable TableName table, @Nullable String team) {
    return parameters.allows("catalog", catalog)
        && parameters.allows("team", team)
        && (namespace == null || (table != null && isInNamespace(table)))
        && (pattern == null ? hasWords(name) : table != null && pattern.matches(table));
  }

  private boolean isInNamespace(TableName table) {
    return namespacesJudged
        .computeIfAbsent(table.catalog(), catalog -> new HashMap<>())
        .computeIfAbsent(table.namespace(), parts -> isBelow(table, requireNonNull(namespace)));
  }

  /** A namespace may be written with its catalog or without, and takes in those within it. */
  private static boolean isBelow(TableName table, String namespace) {
    String own = table.namespaceText() + ".";
    return own.startsWith(namespace + ".")
        || (table.catalog() + "." + own).startsWith(namespace + ".");
  }

  private boolean hasWords(String name) {
    for (String word : words) {
      if (!name.toLowerCase(Locale.ROOT).contains(word)) {
        return false;
      }
    }
    return true;
  }

  /** A pattern that is still being typed, such as {@code lake.*.}, is searched for as words. */
  private static @Nullable TablePattern asPattern(String search) {
    try {
      return search.contains("*")
          ? TablePattern.parse(search.contains(".") ? search : "**." + search)
          : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }
}
