package io.bergwatch.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.source.history.RealTable;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes bytes for edits to the JSON of a real table, which then grows file by file. Changing bytes
 * mostly makes text that is not JSON, and so seldom gets past the parser.
 */
final class Edits {
  private static final List<Map<String, ArrayNode>> TABLES = load();
  private static final ArrayNode ODD_VALUES =
      Json.MAPPER
          .createArrayNode()
          .addNull()
          .add(-1)
          .add(0)
          .add(1)
          .add(Integer.MAX_VALUE)
          .add(Long.MAX_VALUE)
          .add(Long.MIN_VALUE)
          .add(1.5)
          .add("")
          .add("0")
          .add("-1")
          .add("replace")
          .add("struct")
          .add(true)
          .add(false)
          .add(Json.MAPPER.createArrayNode())
          .add(Json.MAPPER.createObjectNode());

  /** A field of an object, or with a null key an element of an array. */
  private record Slot(JsonNode parent, String key, int index) {
    JsonNode get() {
      return key == null ? parent.get(index) : parent.get(key);
    }

    void set(JsonNode value) {
      if (parent instanceof ObjectNode object) {
        object.set(key, value.deepCopy());
      } else {
        ((ArrayNode) parent).set(index, (JsonNode) value.deepCopy());
      }
    }
  }

  private Edits() {}

  /**
   * One byte picks the table, two say after which files to poll, and each five more are an edit.
   */
  static void feed(byte[] input, Reads reads) {
    ByteBuffer bytes =
        ByteBuffer.wrap(Arrays.copyOf(input, Math.max(3, Math.min(input.length, 100))));
    Map<String, ArrayNode> files = new LinkedHashMap<>();
    TABLES
        .get(Math.floorMod(bytes.get(), TABLES.size()))
        .forEach((name, lines) -> files.put(name, lines.deepCopy()));
    int skipped = bytes.getShort();
    while (bytes.remaining() >= 5) {
      List<Slot> slots = new ArrayList<>();
      files.values().forEach(lines -> lines.forEach(line -> collect(line, slots)));
      if (!slots.isEmpty()) {
        edit(
            slots.get(Math.floorMod(bytes.getShort(), slots.size())),
            bytes.get(),
            Math.abs((int) bytes.getShort()),
            slots);
      } else {
        bytes.position(bytes.limit());
      }
    }
    int step = 0;
    for (Map.Entry<String, ArrayNode> file : files.entrySet()) {
      reads.files.put(
          file.getKey(),
          file.getValue()
              .valueStream()
              .map(JsonNode::toString)
              .collect(joining("\n"))
              .getBytes(UTF_8));
      if (++step == files.size() || (skipped >> (step % 16) & 1) == 0) {
        reads.pollFolder();
      }
    }
  }

  private static void edit(Slot slot, int kind, int choice, List<Slot> slots) {
    switch (Math.floorMod(kind, 5)) {
      case 0 -> slot.set(ODD_VALUES.get(choice % ODD_VALUES.size()));
      case 1 ->
          slot.set(LongNode.valueOf(slot.get().asLong() + (choice % 2 == 0 ? choice : -choice)));
      case 2 -> {
        if (slot.parent() instanceof ObjectNode object) {
          object.remove(slot.key());
        } else {
          ((ArrayNode) slot.parent()).remove(slot.index());
        }
      }
      default -> {
        // Another id, time or name of the same kind makes a table that is wrong but plausible.
        List<Slot> alike =
            slots.stream().filter(other -> ending(other).equals(ending(slot))).toList();
        slot.set(alike.get(choice % alike.size()).get());
      }
    }
  }

  private static String ending(Slot slot) {
    return slot.key() == null ? "" : slot.key().replaceFirst("^(parent|current|default)-", "");
  }

  private static void collect(JsonNode node, List<Slot> slots) {
    node.propertyStream().forEach(field -> slots.add(new Slot(node, field.getKey(), 0)));
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      slots.add(new Slot(node, null, i));
    }
    node.forEach(child -> collect(child, slots));
  }

  private static List<Map<String, ArrayNode>> load() {
    try {
      List<Map<String, ArrayNode>> tables = new ArrayList<>();
      for (RealTable table : RealTable.all()) {
        Map<String, ArrayNode> files = new LinkedHashMap<>();
        for (RealTable.Write write : table.writes()) {
          ArrayNode lines = Json.MAPPER.createArrayNode();
          try (JsonParser parser = JsonFiles.parser(Files.newInputStream(write.file()))) {
            Json.MAPPER.readValues(parser, JsonNode.class).forEachRemaining(lines::add);
          }
          files.put("/t/" + table.folder().relativize(write.file()), lines);
        }
        tables.add(files);
      }
      return tables;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
