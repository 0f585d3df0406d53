package io.bergwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitCommandTest {
  private static final Path TABLES = Path.of("src/test/resources/tables").toAbsolutePath();

  @TempDir Path folder;
  private Path configuration;

  @BeforeEach
  void configure() throws IOException {
    configuration =
        Files.writeString(
            folder.resolve("bergwatch.yaml"),
            """
        poll-interval: 20ms
        catalogs:
          lake: {type: directory, warehouse: lake}
          real: {type: directory, warehouse: "%s"}
        rules: [{match: "real.manifests.*", event-time: {column: event_ts}}]
        """
                .formatted(TABLES));
  }

  @Test
  void onlyALoadEndsIt() {
    Instant loaded = Instant.now().minusSeconds(3_600);
    LocalTable orders =
        LocalTable.create(folder.resolve("lake/orders"), LocalTable.ORDERS, loaded)
            .at(loaded)
            .append(1)
            .at(loaded)
            .append(1);
    orders.commitNothing().compact().truncate();

    Run early = run("lake.orders --data-since 10m --timeout 100ms");
    CompletableFuture<Run> patient =
        CompletableFuture.supplyAsync(
            () -> run("lake.orders lake.later --data-since 10m --timeout 2m"),
            work -> new Thread(work).start());
    orders.append(1);
    LocalTable.create(folder.resolve("lake/later")).append(1);

    assertThat(early.exitStatus()).isEqualTo(1);
    assertThat(early.err())
        .contains(
            "lake.orders is still waiting for data since ",
            "the last came at " + Json.time(loaded));
    assertThat(patient.join().exitStatus()).isZero();
    assertThat(patient.join().out()).contains("lake.orders is ready.", "lake.later is ready.");
  }

  @Test
  void onUniFormItWaitsForTheConversion() throws IOException {
    JsonNode uniform =
        Json.MAPPER
            .readTree(Run.of("check", "--json", TABLES.resolve("uniform/behind-3")).out())
            .at("/tables/0");
    Instant converted = Instant.parse(uniform.at("/freshness/lastDataChange").asText());

    assertThat(run("real.uniform.behind-3 --timeout 0s --data-since " + converted).exitStatus())
        .isZero();
    assertThat(
            run("real.uniform.behind-3 --timeout 0s --data-since " + converted.plusMillis(1)).err())
        .contains("Delta has newer that is not converted yet");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      real.manifests.spark-missing-hour --partition event_ts=2026-12-24T12                       | 0 | is ready
      real.manifests.spark-missing-hour --partition event_ts_hour=2026-12-24-14                  | 0 | is ready
      real.manifests.spark-missing-hour --partition event_ts=2026-12-24T13                       | 1 | the partition event_ts=2026-12-24T13
      real.manifests.spark-missing-hour --partition event_ts=2026-12-24                          | 2 | Write it as 2026-03-02T06
      real.manifests.spark-missing-hour --partition day=2026-12-24                               | 2 | Its fields are event_ts_hour
      real.manifests.spark-region-stopped --partition region=apac                                | 0 | is ready
      real.manifests.spark-region-stopped --partition region=eu --partition event_ts=2026-12-24  | 0 | is ready
      real.manifests.spark-region-stopped --partition region=apac --partition event_ts=2026-12-24 | 1 | the partition
      real.manifests.spark-missing-hour --event-time-reaches 2026-12-24T14:00                    | 0 | is ready
      real.manifests.spark-missing-hour --event-time-reaches 2030-01-01                          | 1 | the newest is 2026-12-2
      real.uniform.behind-3 --event-time-reaches now                                             | 2 | Add one with event-time
      real.nothing                                                                               | 1 | the table to exist
      leak.orders                                                                                | 2 | use one of lake, real
      lake.orders --data-since yesterday                                                         | 2 | is not a time
      lake.orders --partition eu                                                                 | 2 | Write each once
      """)
  void oneLookSaysWhatIsMissing(String arguments, int exitStatus, String printed) {
    Run run = run(arguments + " --timeout 0s");

    assertThat(run.out() + run.err()).contains(printed);
    assertThat(run.exitStatus()).isEqualTo(exitStatus);
  }

  private Run run(String arguments) {
    return Run.of(
        Stream.concat(Stream.of("wait", "--config", configuration), Stream.of(arguments.split(" ")))
            .toArray());
  }
}
