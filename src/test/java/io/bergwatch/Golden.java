package io.bergwatch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Pins a released surface to a file. {@code -Dgolden.update=true} writes additions to the file, and
 * refuses to change or remove anything that it holds.
 */
public final class Golden {
  private static final Path FOLDER = Path.of("src/test/resources/golden");

  /** The lists that may grow within a line: a command's flags, and the members of a schema. */
  private static final Pattern LIST_MEMBER =
      Pattern.compile(
          "(?<!^) --[\\w-]+|(?<=enum:\\[[\\w,]{0,999})\\w+,?|\\{\\$ref:(Change|Evidence)\\.[A-Z]\\w+},?(?=\\{\\$ref|])");

  private Golden() {}

  public static void assertMatches(String name, String actual) {
    if (Boolean.getBoolean("golden.update")) {
      update(FOLDER.resolve(name), actual);
    }
    assertThat(actual.stripTrailing())
        .as("%s is a released surface: add to it with -Dgolden.update=true", name)
        .isEqualTo(read(name));
  }

  public static String read(String name) {
    try {
      return Files.readString(FOLDER.resolve(name)).stripTrailing();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void update(Path file, String actual) {
    try {
      if (Files.exists(file)) {
        String pinned = Files.readString(file);
        Optional<String> lost =
            file.toString().endsWith(".json")
                ? firstLost("", parse(pinned), parse(actual))
                : firstLost(pinned.lines().toList(), actual.lines().toList(), Golden::holds);
        assertThat(lost).as("what the update would change or remove in %s", file).isEmpty();
      }
      Files.createDirectories(file.getParent());
      Files.writeString(file, actual.stripTrailing() + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An object may gain fields, and an array elements. */
  private static Optional<String> firstLost(String path, JsonNode pinned, JsonNode actual) {
    if (pinned.isObject() && actual.isObject()) {
      return pinned
          .propertyStream()
          .flatMap(
              field ->
                  firstLost(
                      path + "/" + field.getKey(), field.getValue(), actual.path(field.getKey()))
                      .stream())
          .findFirst();
    }
    if (pinned.isArray() && actual.isArray()) {
      return firstLost(
              pinned.valueStream().toList(),
              actual.valueStream().toList(),
              (was, is) -> firstLost(path, was, is).isEmpty())
          .map(element -> path + ": " + element);
    }
    return pinned.equals(actual) ? Optional.empty() : Optional.of(path + ": " + pinned);
  }

  /** The first pinned item that is not among the actual ones, in the same order. */
  private static <T> Optional<String> firstLost(
      List<T> pinned, List<T> actual, BiPredicate<T, T> matches) {
    Iterator<T> rest = actual.iterator();
    for (T item : pinned) {
      boolean found = false;
      while (!found && rest.hasNext()) {
        found = matches.test(item, rest.next());
      }
      if (!found) {
        return Optional.of(item.toString());
      }
    }
    return Optional.empty();
  }

  private static boolean holds(String pinned, String actual) {
    return withoutLists(pinned).equals(withoutLists(actual))
        && members(actual).containsAll(members(pinned));
  }

  private static String withoutLists(String line) {
    return LIST_MEMBER.matcher(line).replaceAll("");
  }

  private static List<String> members(String line) {
    return LIST_MEMBER
        .matcher(line)
        .results()
        .map(MatchResult::group)
        .map(member -> member.replace(",", ""))
        .toList();
  }

  private static JsonNode parse(String json) throws JsonProcessingException {
    return new ObjectMapper().readTree(json);
  }
}
