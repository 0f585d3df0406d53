package io.bergwatch.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.rest.RESTCatalog;

/** What a loop over a catalog's tables costs with the usual clients, each in its own process. */
final class Baselines {
  private Baselines() {}

  static Duration pyIceberg(String uri, int tables) throws IOException {
    return run(
        System.getenv("INTEROP_PYTHON"),
        "src/test/resources/bench/load_tables.py",
        uri,
        "" + tables);
  }

  static Duration java(String uri, int tables) throws IOException {
    String java = ProcessHandle.current().info().command().orElseThrow();
    return run(java, "-Xmx1g", "-XX:+UseSerialGC", Baselines.class.getName(), uri, "" + tables);
  }

  /** The Java loop: ten rounds to warm up, and five that count. */
  public static void main(String[] arguments) throws IOException {
    int tables = Integer.parseInt(arguments[1]);
    try (RESTCatalog catalog = new RESTCatalog()) {
      catalog.initialize(
          "lake", Map.of("uri", arguments[0], "io-impl", InMemoryFileIO.class.getName()));
      Duration before = Duration.ZERO;
      for (int round = 0; round < 15; round++) {
        before = round == 10 ? Subject.cpu(ProcessHandle.current()) : before;
        for (int number = 0; number < tables; number++) {
          requireNonNull(
              catalog.loadTable(TableIdentifier.of("db", "t" + number)).currentSnapshot());
        }
      }
      System.out.println(
          Subject.cpu(ProcessHandle.current()).minus(before).toNanos() / (5L * tables));
    }
  }

  /**
   * The user and system time of a command, whatever its exit status. Its output goes to that file.
   */
  static double cpuSeconds(Path output, String... command) throws IOException {
    List<String> timed =
        new ArrayList<>(
            List.of("bash", "-c", "TIMEFORMAT='%U %S'; time \"$@\" >\"$0\"", output.toString()));
    timed.addAll(List.of(command));
    Process process = new ProcessBuilder(timed).start();
    String errors = new String(process.getErrorStream().readAllBytes(), UTF_8).strip();
    return Stream.of(errors.substring(errors.lastIndexOf('\n') + 1).split(" "))
        .mapToDouble(Double::parseDouble)
        .sum();
  }

  private static Duration run(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
    return Duration.ofNanos(Long.parseLong(output.substring(output.lastIndexOf('\n') + 1)));
  }
}
