package io.bergwatch.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.bergwatch.Product;
import io.bergwatch.kafka.TestBroker;
import io.bergwatch.kafka.Topic;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** The packaged product under measurement, with its embedded broker, by default in a 1 GiB heap. */
final class Subject implements AutoCloseable {
  /** The process's totals at one moment, or their growth between two. */
  record Usage(Duration time, Duration cpu, double polls) {
    double cores() {
      return (double) cpu.toNanos() / time.toNanos();
    }

    Duration cpuPerPoll() {
      return Duration.ofNanos((long) (cpu.toNanos() / polls));
    }
  }

  interface Work {
    void run() throws Exception;
  }

  final Product product;

  Subject(Path folder, String yaml) throws IOException {
    this(folder, yaml, "1g");
  }

  Subject(Path folder, String yaml, String heap) throws IOException {
    Path configuration = Files.writeString(folder.resolve("bergwatch.yaml"), yaml);
    product =
        Product.in(folder.resolve("product"))
            .with("JAVA_OPTS", "-Xmx" + heap + " " + System.getenv().getOrDefault("JAVA_OPTS", ""))
            .serve("--config", configuration.toString());
  }

  /** An empty folder below target. */
  static Path folder(String name) throws IOException {
    Path folder = Path.of("target/bench", name).toAbsolutePath();
    Utils.delete(folder.toFile());
    return Files.createDirectories(folder);
  }

  static List<SyntheticTable> tables(Path folder, int count, int snapshots) {
    return IntStream.range(0, count)
        .mapToObj(
            number -> new SyntheticTable(folder.resolve("warehouse"), "t" + number, snapshots))
        .toList();
  }

  static Duration cpu(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow();
  }

  static void report(String what, String format, Object... values) {
    System.out.printf("%-58s %s%n", what, String.format(Locale.ROOT, format, values));
  }

  static double millis(Duration span) {
    return span.toNanos() / 1e6;
  }

  void awaitTables(int count) {
    await()
        .atMost(Duration.ofMinutes(30))
        .pollDelay(Duration.ofSeconds(1))
        .pollInterval(Duration.ofSeconds(3 + count / 50_000))
        .until(() -> sum("bergwatch_tables") == count);
  }

  double sum(String metric, String... labels) {
    return product.samples(metric, labels).stream().mapToDouble(value -> value).sum();
  }

  /** What the process uses while the work runs. The scrapes that count its polls lie outside. */
  Usage during(Work work) throws Exception {
    double polls = sum("bergwatch_polls_total");
    long began = System.nanoTime();
    Duration cpu = cpu(product.process());
    work.run();
    return new Usage(
        Duration.ofNanos(System.nanoTime() - began),
        cpu(product.process()).minus(cpu),
        sum("bergwatch_polls_total") - polls);
  }

  /** How many records about tables, not heartbeats, any topic has had since then. */
  long tableRecordsSince(Instant time) {
    long count = 0;
    for (Topic topic : Topic.values()) {
      count +=
          TestBroker.records(product.cluster(), topic, time).stream()
              .filter(record -> !record.key().startsWith("."))
              .count();
    }
    return count;
  }

  /** In MiB, after a full collection. */
  double heap() throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process histogram =
        new ProcessBuilder(jcmd, "" + product.process().pid(), "GC.class_histogram").start();
    String output = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
    return Long.parseLong(output.substring(output.lastIndexOf(' ') + 1)) / 1048576.0;
  }

  /** In MiB. */
  double resident() throws IOException {
    return firstNumber("ps", "-o", "rss=", "-p", "" + product.process().pid()) / 1024;
  }

  /** In MiB. */
  double disk() throws IOException {
    return firstNumber("du", "-sk", product.dataDirectory().toString()) / 1024;
  }

  private static double firstNumber(String... command) throws IOException {
    try (Scanner output =
        new Scanner(new ProcessBuilder(command).start().getInputStream(), UTF_8)) {
      return (double) output.nextLong();
    }
  }

  /** As Prometheus does. Returns the size of the answer. */
  int scrape() throws IOException {
    URLConnection connection = URI.create(product.address() + "/metrics").toURL().openConnection();
    connection.setRequestProperty("Accept-Encoding", "gzip");
    try (InputStream body = connection.getInputStream()) {
      return body.readAllBytes().length;
    }
  }

  @Override
  public void close() {
    product.close();
  }

  static void reportPercentiles(String what, Stream<Duration> spans) {
    long[] sorted = spans.mapToLong(Duration::toMillis).sorted().toArray();
    int count = sorted.length;
    report(
        what,
        "median %d ms, p99 %d ms, most %d ms",
        sorted[count / 2],
        sorted[(int) Math.ceil(count * 0.99) - 1],
        sorted[count - 1]);
  }
}
