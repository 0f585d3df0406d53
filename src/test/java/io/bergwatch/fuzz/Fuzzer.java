package io.bergwatch.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.source.history.RealTable;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/** Jazzer's way in, and the maker of its first inputs. Run by {@code dev/fuzz}. */
public final class Fuzzer {
  private static Target target;

  private Fuzzer() {}

  public static void fuzzerInitialize(String[] arguments) {
    target = Target.valueOf(arguments[0].toUpperCase(Locale.ROOT));
    // Loading and instrumenting the classes must not count against the first input's time.
    target.run("{}".getBytes(UTF_8));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    target.run(input);
  }

  /** Writes first inputs, made from the real tables, into a folder for each target. */
  public static void main(String[] arguments) throws IOException {
    Path corpus = Path.of(arguments[0]);
    for (RealTable table : RealTable.all()) {
      seed(corpus, Target.METADATA, table.folder(), table.folder().resolve("metadata"));
      seed(corpus, Target.DELTA_LOG, table.folder(), table.folder().resolve("_delta_log"));
    }
    Random random = new Random(1);
    for (int table = 0; table < 64; table++) {
      byte[] edits = new byte[23];
      random.nextBytes(edits);
      edits[0] = (byte) table;
      Files.write(folderOf(corpus, Target.EDITS).resolve("table-" + table), edits);
    }
    Table written =
        LocalTable.create(Files.createTempDirectory(corpus, "table")).append(1).append(2).iceberg();
    Files.copy(
        Path.of(written.currentSnapshot().manifestListLocation()),
        folderOf(corpus, Target.MANIFEST_LIST).resolve("written"),
        StandardCopyOption.REPLACE_EXISTING);
  }

  private static void seed(Path corpus, Target kind, Path table, Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return;
    }
    List<String> parts = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file :
          files
              .filter(path -> path.toString().matches(".*(?<!\\.gz\\.metadata)\\.json"))
              .sorted()
              .toList()) {
        parts.add(
            kind == Target.METADATA
                ? Json.MAPPER.readTree(file.toFile()).toString()
                : Files.readString(file));
      }
    }
    // The first and the last two, which between them make most of what the table is there to show.
    parts.subList(1, Math.max(1, parts.size() - 2)).clear();
    Files.writeString(
        folderOf(corpus, kind).resolve(table.getFileName()), String.join("\0", parts));
  }

  private static Path folderOf(Path corpus, Target kind) throws IOException {
    return Files.createDirectories(corpus.resolve(Text.code(kind)));
  }
}
