package io.bergwatch.kafka;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.bergwatch.Golden;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Checks a record as release 1251741 does when it runs beside this one. {@code stored-types.txt}
 * lists that release's classes: it needs their fields, knows only their constants and types, and
 * ignores any other field.
 */
public final class Version1Reader {
  private static final Map<String, String> ROOTS =
      Map.of(
          "events", "Event",
          "changes", "FeedEntry",
          "incidents", "Transition",
          "status", "Status",
          "details", "TableDetails",
          "state", "State");

  private static final Map<String, List<String>> TYPES =
      Stream.of(Golden.read("stored-types.txt").split("\n(?=\\S)"))
          .map(block -> block.lines().map(String::strip).toList())
          .collect(toMap(lines -> lines.get(0), lines -> lines.subList(1, lines.size())));

  private Version1Reader() {}

  public static void assertReads(String topic, JsonNode record) {
    assertThat(record.toString()).startsWith("{\"v\":1,");
    check(topic, ROOTS.get(topic), record);
  }

  private static void check(String path, String type, JsonNode value) {
    List<String> parts = TYPES.getOrDefault(type, List.of("as text"));
    if (type.startsWith("List<") || type.startsWith("Map<")) {
      value.forEach(item -> check(path, type.replaceAll(".*[< ]|>", ""), item));
    } else if (parts.get(0).contains(": ")) {
      parts.forEach(field -> checkField(path, field, value));
    } else if (TYPES.containsKey(parts.get(0))) {
      List<String> named =
          members(type)
              .filter(member -> typeName(member).equals(value.path("type").asText()))
              .toList();
      assertThat(named).as("the type of %s", path).hasSize(1);
      check(path, named.get(0), value);
    } else if (!parts.contains("as text")) {
      assertThat(value.asText()).as(path).isIn(parts);
    }
  }

  private static void checkField(String path, String field, JsonNode object) {
    String name = field.replaceAll("[?:].*", "");
    assertThat(object.hasNonNull(name) || field.contains("?")).as("%s has %s", path, name).isTrue();
    if (object.hasNonNull(name)) {
      check(path + "." + name, field.replaceFirst(".*?: ", ""), object.get(name));
    }
  }

  private static Stream<String> members(String type) {
    return TYPES.get(type).get(0).contains(": ")
        ? Stream.of(type)
        : TYPES.get(type).stream().flatMap(Version1Reader::members);
  }

  private static String typeName(String type) {
    return PropertyNamingStrategies.SnakeCaseStrategy.INSTANCE.translate(
        type.replaceAll(".*\\.", ""));
  }
}
