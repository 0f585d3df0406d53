package io.bergwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.source.history.RealTable;
import io.bergwatch.source.manifest.EventTable;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The commands on the tables under {@code manifests/}, which real engines wrote. */
class ManifestCommandsTest {
  private static final Path ROOT = RealTable.ROOT.resolve("manifests");

  @TempDir Path folder;

  static Stream<RealTable> tables() throws IOException {
    return RealTable.all().stream().filter(table -> table.folder().startsWith(ROOT));
  }

  @ParameterizedTest
  @MethodSource("tables")
  void checkAgreesWithTheWriter(RealTable table) throws IOException {
    JsonNode want = table.expected().get("expect");

    JsonNode report =
        json(
                "check",
                table.folder(),
                "event-time: %s, nulls: on".formatted(table.expected().get("rule")))
            .at("/tables/0");

    JsonNode time = report.get("eventTime");
    assertThat(instant(time.get("latest"))).isEqualTo(instant(want.path("latest")));
    assertThat(time.get("bound")).isEqualTo(want.get("precision"));
    assertThat(instant(time.get("watermark"))).isEqualTo(instant(want.path("watermark")));
    assertThat(time.get("missing")).containsExactlyElementsOf(want.path("missing"));
    assertThat(time.get("partitions")).hasSameSizeAs(want.path("partitions"));
    for (JsonNode partition : time.get("partitions")) {
      String value = partition.get("value").asText();
      assertThat(instant(partition.get("latest")))
          .isEqualTo(instant(want.get("partitions").get(value)));
      assertThat(partition.get("bound")).isEqualTo(want.get("partitionPrecision").get(value));
    }
    assertThat(report.at("/nulls/shares").properties())
        .containsExactlyInAnyOrderElementsOf(want.path("nullShare").properties());
  }

  /** Flink wrote delete files in every commit, and one of them touches the newest file of eu. */
  @Test
  void everyRegionOfARealUpsertStreamIsProvablyFresh() throws IOException {
    JsonNode time =
        json(
                "check",
                ROOT.resolve("flink-upsert"),
                "event-time: {column: updated_at, per: region, max-age: 3000d}")
            .at("/tables/0/eventTime");

    assertThat(time.findValuesAsText("verdict"))
        .containsExactly("fresh", "fresh", "fresh", "fresh");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "spark-region-stopped | event-time: {column: event_ts, complete: day} | 0 | no rule",
        "spark-missing-hour | event-time: {column: event_ts, complete: hour} | 1 | no rows for 1 hour of `event_ts`: 2026-12-24T13",
        "spark-null-load-compacted | nulls: {max-share: 50%} | 1 | `amount` (100%)",
        "py-metrics-none | event-time: {column: event_ts, max-age: 3000d} | 3 | write.metadata.metrics.column.event_ts"
      })
  void checkSaysWhatIsWrongAndExitsAccordingly(
      String table, String rule, int exitStatus, String text) throws IOException {
    Run run = Run.of("check", ROOT.resolve(table), "--config", configuration(rule));

    assertThat(run.out()).contains(text);
    assertThat(run.exitStatus()).isEqualTo(exitStatus);
  }

  @ParameterizedTest
  @CsvSource({
    "manifests/spark-region-stopped, supported, ''",
    "manifests/py-metrics-none, warning, no_event_time",
    "uniform/behind-3, unsupported, not_found"
  })
  void doctorSaysWhetherManifestsCanAnswer(String table, String support, String code)
      throws IOException {
    JsonNode check =
        json(
                "doctor",
                RealTable.ROOT.resolve(table),
                "event-time: {column: %s}"
                    .formatted(table.startsWith("uniform") ? "id, unit: s" : "event_ts"))
            .get("checks")
            .valueStream()
            .filter(each -> each.get("check").asText().equals("event_time"))
            .findAny()
            .orElseThrow();

    assertThat(check.get("support").asText()).isEqualTo(support);
    assertThat(String.join("", check.findValuesAsText("code"))).isEqualTo(code);
  }

  @Test
  void suggestProposesARuleThatCheckCanUse() throws IOException {
    Path table = ROOT.resolve("spark-region-stopped");

    String rules = Run.of("suggest", table).out();

    assertThat(rules)
        .contains(
            "event-time: {column: \"event_ts\", max-age: auto, per: \"region\", complete: day}");
    assertThat(
            Run.of(
                    "check",
                    table,
                    "--json",
                    "--config",
                    Files.writeString(folder.resolve("suggested.yaml"), rules))
                .out())
        .contains("\"apac\"");
  }

  @Test
  void backtestFindsIncidentsThatAreOver() throws IOException {
    Instant start = Instant.parse("2025-05-05T06:00:00Z");
    EventTable table =
        new EventTable(folder.resolve("events"), spec -> spec.identity("region"), Map.of(), start);
    for (int day = 0; day < 8; day++) {
      Instant time = start.plus(Duration.ofDays(day));
      table.local.at(time);
      table.append(
          table.row(time, "eu", day == 6 ? null : "e"),
          table.row(time, day == 2 || day == 3 ? "eu" : "us"));
    }

    JsonNode incidents =
        json(
                "backtest",
                folder.resolve("events"),
                "event-time: {column: ts, per: region, max-age: 36h}, nulls: {max-share: 5%}")
            .at("/tables/0/incidents");

    assertThat(
            incidents
                .valueStream()
                .map(
                    each ->
                        Stream.of("kind", "openedAt", "resolvedAt")
                            .map(key -> each.get(key).asText().replaceAll(":\\d\\d\\..*", ""))
                            .collect(Collectors.joining(" "))))
        .containsExactly(
            "late_data 2025-05-07T18:00 2025-05-09T06:00",
            "nulls 2025-05-11T06:00 2025-05-12T06:00",
            "late_data 2025-05-13T18:00 null");
  }

  private JsonNode json(String command, Path table, String rule) throws IOException {
    return Json.MAPPER.readTree(
        Run.of(command, table, "--json", "--config", configuration(rule)).out());
  }

  private Path configuration(String rule) throws IOException {
    return Files.writeString(folder.resolve("rules.yaml"), "rules: [{match: '**', " + rule + "}]");
  }

  private static Instant instant(JsonNode text) {
    return text.isTextual() ? Instant.parse(text.asText()).truncatedTo(ChronoUnit.MILLIS) : null;
  }
}
