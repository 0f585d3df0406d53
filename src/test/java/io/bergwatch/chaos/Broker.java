package io.bergwatch.chaos;

import static java.util.Comparator.naturalOrder;

import io.bergwatch.kafka.EmbeddedBroker;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A Kafka broker in a process of its own, so that it can be killed. */
final class Broker implements AutoCloseable {
  private final Path folder;
  private final int port = EmbeddedBroker.freePort();
  private Process process;

  Broker(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
  }

  public static void main(String[] arguments) throws IOException {
    EmbeddedBroker.start(Path.of(arguments[0]), Integer.parseInt(arguments[1]), Map.of());
    // Its input ends when the run does, however that ends.
    System.in.transferTo(OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(0);
  }

  String bootstrap() {
    return "127.0.0.1:" + port;
  }

  void start() throws IOException {
    process =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Broker.class.getName(),
                folder.resolve("data").toAbsolutePath().toString(),
                Integer.toString(port))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("output.txt").toFile()))
            .start();
  }

  long pid() {
    return process.pid();
  }

  /**
   * What a power cut leaves: an unfinished write at the end of each log, and checkpoints of zeros.
   */
  void tearLogs(Random random) throws IOException {
    try (Stream<Path> partitions = Files.list(folder.resolve("data"))) {
      for (Path partition :
          partitions
              .filter(each -> each.getFileName().toString().startsWith("bergwatch."))
              .toList()) {
        try (Stream<Path> files = Files.list(partition)) {
          Path segment =
              files
                  .filter(each -> each.toString().endsWith(".log"))
                  .max(naturalOrder())
                  .orElseThrow();
          Files.write(segment, new byte[1 + random.nextInt(4_096)], StandardOpenOption.APPEND);
        }
      }
    }
    for (String checkpoint : List.of("replication", "recovery-point")) {
      Files.write(folder.resolve("data/" + checkpoint + "-offset-checkpoint"), new byte[512]);
    }
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }
}
