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
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Filters tables and incidents by name and team. */
final class NameFilter {
  static final List<String> PARAMETERS = List.of("q", "catalog", "namespace", "team");
  private static final int MAX_SEARCH_LENGTH = 500;

  private final Parameters parameters;
  private final @Nullable String namespace;
  private final @Nullable TablePattern pattern;
  private final List<String> words;
  private final Map<String, Map<List<String>, Boolean>> namespaceMatches = new HashMap<>();

  NameFilter(Parameters parameters) {
    String search = requireNonNullElse(parameters.text("q"), "").strip();
    if (search.length() > MAX_SEARCH_LENGTH) {
      throw ApiException.badRequest(
          "'q' is over " + MAX_SEARCH_LENGTH + " characters. Shorten it.");
    }
    this.parameters = parameters;
    this.namespace = StringUtils.strip(parameters.text("namespace"));
    this.pattern = asPattern(search.toLowerCase(Locale.ROOT));
    this.words =
        Stream.of(search.toLowerCase(Locale.ROOT).split("\\s+", -1))
            .filter(word -> !word.isEmpty())
            .distinct()
            .toList();
  }

  /** For an incident of a whole catalog, the table is null and the name is the catalog's. */
  boolean matches(String name, String catalog, @Nullable TableName table, @Nullable String team) {
    return parameters.matches("catalog", catalog)
        && parameters.matches("team", team)
        && (namespace == null || (table != null && isInNamespace(table)))
        && (pattern == null
            ? hasWords(name)
            : table != null && pattern.matches(TableName.parse(name.toLowerCase(Locale.ROOT))));
  }

  private boolean isInNamespace(TableName table) {
    return namespaceMatches
        .computeIfAbsent(table.catalog(), catalog -> new HashMap<>())
        .computeIfAbsent(table.namespace(), parts -> isBelow(table, requireNonNull(namespace)));
  }

  /** A namespace may be given with or without its catalog, and includes nested namespaces. */
  private static boolean isBelow(TableName table, String namespace) {
    String own = table.namespaceText() + ".";
    return own.startsWith(namespace + ".")
        || (table.catalog() + "." + own).startsWith(namespace + ".");
  }

  private boolean hasWords(String name) {
    return words.stream().allMatch(word -> name.toLowerCase(Locale.ROOT).contains(word));
  }

  /**
   * A search may leave out the first parts of a name, and {@code sales.*} finds all below {@code
   * sales}. A pattern that is still being typed, such as {@code lake.*.}, is searched for as words.
   */
  private static @Nullable TablePattern asPattern(String search) {
    try {
      return search.contains("*")
          ? TablePattern.parse("**." + search + (search.matches("[^.]+\\.\\*") ? ".**" : ""))
          : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }
}
