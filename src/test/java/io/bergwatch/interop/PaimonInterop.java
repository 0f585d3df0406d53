package io.bergwatch.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Product;
import io.bergwatch.Program;
import io.bergwatch.support.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Apache Paimon writes while the service watches, and {@code check} afterwards. */
class PaimonInterop {
  private record Span(Instant from, Instant until) {}

  @TempDir Path folder;
  private PrintStream steps;
  private BufferedReader done;

  @ParameterizedTest
  @ValueSource(strings = {"1.2.0", "1.3.1", "2.0.0"})
  void theLastDataChangeIsWhenIcebergReadersLastGotRows(String version) throws IOException {
    Files.writeString(
        folder.resolve("bergwatch.yaml"),
        """
        poll-interval: 200ms
        catalogs: {paimon: {type: directory, warehouse: warehouse/db.db}}
        rules: [{match: "**", freshness: {max-age: 1h}, volume: {settle: 0s}}]
        """);
    Process writer = startWriter(version);
    write("create appended", "create-keyed keyed", "load appended 300", "load keyed 3");
    try (Product product = Product.in(folder).serve()) {
      awaitSnapshot(product, "keyed", 1);
      write("load appended 4", "load appended 4", "load appended 4", "load appended 4");
      Span loaded = write("load appended 4");
      Span compacted = write("compact appended");
      write("load appended 0");

      // A load into a table with a primary key reaches Iceberg readers when it is compacted.
      write("load keyed 3");
      Span merged = write("compact keyed");
      write("load keyed 2", "load keyed 0");
      awaitSnapshot(product, "appended", 8);
      awaitSnapshot(product, "keyed", 5);

      JsonNode checked = Json.MAPPER.readTree(product.run("check", "--json").out()).get("tables");
      JsonNode appended = product.json("/api/v1/tables/paimon.appended");
      JsonNode keyed = product.json("/api/v1/tables/paimon.keyed");
      // Before 2.0, Paimon calls a compaction an overwrite, which may have changed any row.
      Span lastData = version.startsWith("1.") ? compacted : loaded;
      assertChangedIn(lastData, appended, checked.get(0));
      assertChangedIn(merged, keyed, checked.get(1));
      assertThat(appended.get("changes")).isEmpty();
      assertThat(keyed.get("changes")).isEmpty();
      assertThat(product.json("/api/v1/incidents?status=all").get("incidents")).isEmpty();

      write("rename appended", "load appended 1");
      product.eventually(
          () ->
              assertThat(product.json("/api/v1/tables/paimon.appended").get("summary").asText())
                  .contains("`amount` renamed to `total`"));
    } finally {
      writer.destroy();
    }
  }

  private static void assertChangedIn(Span span, JsonNode... reports) {
    for (JsonNode report : reports) {
      assertThat(report.get("state").asText()).as("%s", report).isEqualTo("fresh");
      assertThat(report.get("warnings")).isEmpty();
      assertThat(report.at("/freshness/bound").asText()).isEqualTo("exact");
      assertThat(Instant.parse(report.at("/freshness/lastDataChange").asText()))
          .isBetween(span.from(), span.until());
    }
  }

  private static void awaitSnapshot(Product product, String table, int id) {
    product.eventually(
        () ->
            assertThat(
                    product.json("/api/v1/tables/paimon." + table).get("currentSnapshotId").asInt())
                .isEqualTo(id));
  }

  private Process startWriter(String version) throws IOException {
    Process writer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Program.provided("INTEROP_PAIMON") + "-" + version + "/*",
                "dev/interop.d/paimon/Writer.java",
                folder.resolve("warehouse").toString())
            .redirectError(folder.resolve("writer.log").toFile())
            .start();
    steps = new PrintStream(writer.getOutputStream(), true, UTF_8);
    done = writer.inputReader(UTF_8);
    return writer;
  }

  private Span write(String... lines) throws IOException {
    Instant from = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    for (String line : lines) {
      steps.println(line);
      assertThat(done.readLine())
          .as(() -> Uncheck.get(() -> Files.readString(folder.resolve("writer.log"))))
          .isEqualTo("done " + line);
    }
    return new Span(from, Instant.now());
  }
}
