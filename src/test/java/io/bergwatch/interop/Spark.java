package io.bergwatch.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Program;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A Spark session in a process of its own, on loopback, with a folder as its catalog {@code lake}.
 */
final class Spark implements AutoCloseable {
  private final Process process;
  private final Path log;
  private final PrintStream statements;
  private final BufferedReader answers;

  Spark(Path folder, Path warehouse, String... settings) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/java.security=ALL-UNNAMED",
            "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "-cp",
            Program.provided("INTEROP_SPARK") + "/*",
            Path.of("dev/interop.d/spark/Sql.java").toAbsolutePath().toString(),
            "spark.ui.enabled=false",
            "spark.driver.host=127.0.0.1",
            "spark.driver.bindAddress=127.0.0.1",
            "spark.sql.shuffle.partitions=1",
            "spark.sql.session.timeZone=UTC",
            "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
            "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
            "spark.sql.catalog.lake.type=hadoop",
            "spark.sql.catalog.lake.warehouse=" + warehouse);
    builder.command().addAll(List.of(settings));
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    log = folder.resolve("spark.log");
    process = builder.directory(folder.toFile()).redirectError(log.toFile()).start();
    statements = new PrintStream(process.getOutputStream(), true, UTF_8);
    answers = process.inputReader(UTF_8);
  }

  /** Returns {@code rows} and a JSON array, or {@code failed} and the error. */
  String attempt(String sql) throws IOException {
    statements.println(sql.replace('\n', ' '));
    Optional<String> answer =
        answers
            .lines()
            .filter(line -> line.startsWith("rows ") || line.startsWith("failed "))
            .findFirst();
    assertThat(answer).as(Files.readString(log)).isPresent();
    return answer.orElseThrow();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
