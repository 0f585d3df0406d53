package io.bergwatch.source.history;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.LocalStorage;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A table that a real engine wrote, with the results that this engine reported. */
public record RealTable(Path folder, JsonNode expected) {
  public static final Path ROOT = Path.of("src/test/resources/tables").toAbsolutePath();

  public record Write(Instant at, Path file) {}

  public static List<RealTable> all() throws IOException {
    List<RealTable> tables = new ArrayList<>();
    try (Stream<Path> files = Files.walk(ROOT, 3)) {
      for (Path file : files.filter(path -> path.endsWith("expected.json")).sorted().toList()) {
        tables.add(new RealTable(file.getParent(), Json.MAPPER.readTree(file.toFile())));
      }
    }
    return tables;
  }

  /** Its metadata files and Delta commits, in the order in which they were written. */
  public List<Write> writes() throws IOException {
    List<Write> writes = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted().toList()) {
        if (file.toString().endsWith(".metadata.json")) {
          writes.add(
              new Write(MetadataFile.read(new LocalStorage(), file.toString()).updatedAt(), file));
        } else if (file.toString().matches(".*/\\d{20}\\.json")) {
          long millis =
              Json.MAPPER
                  .readTree(Files.readAllLines(file).get(0))
                  .at("/commitInfo/timestamp")
                  .asLong();
          writes.add(new Write(Instant.ofEpochMilli(millis), file));
        }
      }
    }
    writes.sort(comparing(Write::at));
    return writes;
  }

  /** Checks the fields of {@code check --json} that the writer has an answer for. */
  public void assertMatches(JsonNode report) {
    assertThat(report.path("error").isNull()).as("%s", report.path("error")).isTrue();
    if (expected.has("needsCatalog")) {
      assertThat(report.path("warnings").findValuesAsText("code")).contains("ambiguous_metadata");
      assertThat(report.path("schemaChanges")).isEmpty();
      return;
    }
    if (expected.has("noWarnings")) {
      assertThat(report.path("warnings")).isEmpty();
    }
    if (expected.has("metadataFile")) {
      assertThat(report.path("metadataLocation").asText())
          .endsWith("/" + expected.get("metadataFile").asText());
    }
    Stream.of("formatVersion", "currentSnapshotId")
        .filter(expected::has)
        .forEach(key -> assertThat(report.get(key)).as(key).isEqualTo(expected.get(key)));
    if (expected.has("lastDataChangeMs")) {
      assertFreshness(report.get("freshness"));
    }
    if (expected.has("schemaChanges")) {
      assertThat(inSteps(report.get("schemaChanges")))
          .isEqualTo(inSteps(expected.get("schemaChanges")));
    }
    expected
        .path("uniform")
        .properties()
        .forEach(want -> assertUniform(report.get("uniform"), want.getKey(), want.getValue()));
  }

  private void assertFreshness(JsonNode freshness) {
    // Both the replay and --history meet the snapshot in an older file, before it expired.
    JsonNode millis =
        expected.get(
            expected.has("expiredDataChangeMs") ? "expiredDataChangeMs" : "lastDataChangeMs");
    assertThat(freshness.get("bound").asText()).isEqualTo(millis.isNull() ? "none" : "exact");
    assertThat(freshness.get("lastDataChange").asText()).isEqualTo(time(millis));
  }

  private static void assertUniform(JsonNode uniform, String key, JsonNode want) {
    if (key.endsWith("Ms")) {
      assertThat(uniform.get(key.substring(0, key.length() - 2)).asText())
          .as(key)
          .isEqualTo(time(want));
    } else if (want.isArray()) {
      assertThat(changes(uniform.get(key))).containsExactlyInAnyOrderElementsOf(changes(want));
    } else {
      assertThat(uniform.get(key).asText()).as(key).isEqualTo(want.asText());
    }
  }

  private static String time(JsonNode millis) {
    return millis.isNull() ? "null" : Json.time(Instant.ofEpochMilli(millis.asLong()));
  }

  /** The order within one step of the schema is free. */
  private List<String> inSteps(JsonNode rows) {
    List<String> changes = new ArrayList<>(changes(rows));
    int start = 0;
    for (JsonNode size : expected.path("schemaStepSizes")) {
      int end = Math.min(start + size.asInt(), changes.size());
      Collections.sort(changes.subList(start, end));
      start = end;
    }
    return changes;
  }

  private static List<String> changes(JsonNode rows) {
    return rows.valueStream()
        .map(
            row ->
                row.get("kind").asText()
                    + " "
                    + row.get("fieldId")
                    + " "
                    + row.get("path").asText())
        .toList();
  }

  @Override
  public String toString() {
    return ROOT.relativize(folder).toString();
  }
}
