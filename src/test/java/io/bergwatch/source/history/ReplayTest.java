package io.bergwatch.source.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.model.table.Change;
import io.bergwatch.source.history.RealTable.Write;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The service reads each real table file by file, and must agree with {@code check}. */
class ReplayTest {
  private record Replayed(JsonNode report, List<Change> changes) {}

  @TempDir Path temporary;

  /** The oddities have only their last metadata files, so there is nothing to replay. */
  static List<RealTable> tables() throws IOException {
    return RealTable.all().stream()
        .filter(table -> !table.toString().startsWith("oddities"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("tables")
  void matchesTheExpectedResultsWithAndWithoutSkippedPolls(RealTable table) throws IOException {
    Replayed unbroken = replay(table, 1);
    assertExpected(table, unbroken);
    for (int stride : List.of(2, 3, Integer.MAX_VALUE)) {
      Replayed skipping = replay(table, stride);
      assertExpected(table, skipping);
      assertThat(comparable(table, skipping.changes()))
          .as("changes with a poll every %d files", stride)
          .isEqualTo(comparable(table, unbroken.changes()));
    }
  }

  private static void assertExpected(RealTable table, Replayed replayed) {
    ObjectNode report = (ObjectNode) replayed.report();
    if (table.expected().has("previousTableUuid")) {
      assertThat(replayed.changes())
          .filteredOn(Change.Recreation.class::isInstance)
          .singleElement()
          .extracting("fromTableId")
          .isEqualTo(table.expected().get("previousTableUuid").asText());
      // The writer's answer is about the new table alone, and the service also saw it replace the
      // old.
      report.putArray("schemaChanges");
    } else {
      assertThat(replayed.changes())
          .noneMatch(change -> change instanceof Change.Recreation || change instanceof Change.Gap);
    }
    table.assertMatches(report);
    assertThat(replayed.changes()).doesNotHaveDuplicates();
  }

  /** The changes that must be the same whichever polls are skipped. */
  private static List<Change> comparable(RealTable table, List<Change> changes) {
    if (table.expected().has("uniform")) {
      // A converter that creates a new Iceberg table leaves no link to the old files.
      return changes.stream()
          .filter(
              change ->
                  change instanceof Change.DeltaCommit || change instanceof Change.FieldChange)
          .toList();
    }
    if (table.expected().has("previousTableUuid")) {
      // The old table's last changes are lost with it, and so its last schema may differ.
      return changes.stream()
          .dropWhile(change -> !(change instanceof Change.Recreation))
          .filter(change -> !(change instanceof Change.FieldChange))
          .toList();
    }
    // A commit is reported only if it was read before the competing commit was written.
    return table.expected().has("needsCatalog") ? changes.subList(0, 1) : changes;
  }

  private Replayed replay(RealTable table, int stride) throws IOException {
    Path folder = Files.createDirectory(temporary.resolve("every-" + stride));
    List<Write> writes = table.writes();
    try (WatchedFolder watch = new WatchedFolder(folder)) {
      for (int i = 0; i < writes.size(); i++) {
        copy(writes.get(i), table.folder(), folder);
        if ((i % stride == 0 && !isOrphan(writes.get(i), table)) || i == writes.size() - 1) {
          watch.poll();
        }
      }
      assertThat(watch.poll()).isEmpty();
      return new Replayed(watch.report(), watch.changes());
    }
  }

  /** Until the competing file is written, an orphan looks like a commit. */
  private static boolean isOrphan(Write write, RealTable table) {
    return table
        .expected()
        .path("orphanFiles")
        .valueStream()
        .anyMatch(name -> write.file().endsWith(name.asText()));
  }

  /** A Delta commit comes with its checksum file. */
  private static void copy(Write write, Path from, Path to) throws IOException {
    Path checksum = Path.of(write.file().toString().replaceFirst("json$", "crc"));
    for (Path file :
        Files.exists(checksum) ? List.of(write.file(), checksum) : List.of(write.file())) {
      Path target = to.resolve(from.relativize(file));
      Files.createDirectories(target.getParent());
      Files.setLastModifiedTime(Files.copy(file, target), FileTime.from(write.at()));
    }
  }
}
