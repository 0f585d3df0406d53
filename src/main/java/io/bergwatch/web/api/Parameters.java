package io.bergwatch.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.bergwatch.support.text.Spelling;
import io.bergwatch.support.text.Text;
import io.bergwatch.web.ApiException;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A query string. The API rejects unknown parameters, because an ignored filter gives a wrong
 * answer that looks right. An empty value, which forms send, counts as absent.
 */
public record Parameters(Map<String, String> values) {
  static final int DEFAULT_LIMIT = 100;
  static final int MAX_LIMIT = 1_000;

  static Parameters strict(Map<String, List<String>> query, List<String> known) {
    query.forEach(
        (name, values) -> {
          if (!known.contains(name)) {
            throw unknown("parameter", name, known);
          }
          if (values.size() > 1) {
            throw ApiException.badRequest("'" + name + "' is given more than once. Give it once.");
          }
        });
    return lenient(query, known);
  }

  /** Ignores unknown parameters, because chat and mail add tracking parameters to links. */
  public static Parameters lenient(Map<String, List<String>> query, List<String> known) {
    Map<String, String> values = new TreeMap<>();
    for (String name : known) {
      query.getOrDefault(name, List.of()).stream()
          .filter(value -> !value.isBlank())
          .findFirst()
          .ifPresent(value -> values.put(name, value));
    }
    return new Parameters(values);
  }

  public @Nullable String text(String name) {
    return values.get(name);
  }

  /** A copy with one value set, or removed if it is null. */
  public Parameters with(String name, @Nullable String value) {
    Map<String, String> changed = new TreeMap<>(values);
    changed.compute(name, (unused, was) -> value);
    return new Parameters(changed);
  }

  public Parameters without(String name) {
    return with(name, null);
  }

  public boolean is(String name, String value) {
    return value.equalsIgnoreCase(text(name));
  }

  /** A copy with that value, or without it if it is already set. */
  public Parameters toggling(String name, String value) {
    return with(name, is(name, value) ? null : value);
  }

  /** With its question mark, or empty. */
  public String query() {
    return values.isEmpty()
        ? ""
        : values.entrySet().stream()
            .map(each -> each.getKey() + "=" + URLEncoder.encode(each.getValue(), UTF_8))
            .collect(joining("&", "?", ""));
  }

  /** Whether the parameter is absent or equal to the value. */
  boolean matches(String name, @Nullable String value) {
    String wanted = values.get(name);
    return wanted == null || wanted.equals(value);
  }

  public <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    return choice(name, List.of(type.getEnumConstants()), Text::code);
  }

  <T> Optional<T> choice(String name, List<T> all, Function<T, String> code) {
    return Optional.ofNullable(text(name))
        .map(
            typed ->
                all.stream()
                    .filter(each -> code.apply(each).equalsIgnoreCase(typed))
                    .findAny()
                    .orElseThrow(() -> unknown(name, typed, all.stream().map(code).toList())));
  }

  int limit() {
    String typed = text("limit");
    if (typed == null) {
      return DEFAULT_LIMIT;
    }
    if (!typed.matches("0*[1-9]\\d{0,17}")) {
      throw ApiException.badRequest(
          "'limit' is not a count. Give one from 1 to " + MAX_LIMIT + ".");
    }
    return (int) Math.min(Long.parseLong(typed), MAX_LIMIT);
  }

  static ApiException unknown(String what, String typed, Collection<String> known) {
    String shown = Text.clip(typed, 60);
    String advice = known.isEmpty() ? "leave it out" : Spelling.advice(shown, known);
    return ApiException.badRequest("Unknown %s '%s': %s".formatted(what, shown, advice));
  }
}
