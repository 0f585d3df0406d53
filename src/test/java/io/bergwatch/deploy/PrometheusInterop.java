package io.bergwatch.deploy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Product;
import io.bergwatch.Program;
import io.bergwatch.pipeline.notify.Inbox;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A real Prometheus scrapes the demo, and serves the dashboards and the alert rules. */
class PrometheusInterop {
  private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.*), (\\w+)\\)");

  @TempDir static Path folder;
  @AutoClose private static Inbox inbox;
  @AutoClose private static Product demo;
  @AutoClose private static Prometheus prometheus;

  @BeforeAll
  static void start() throws IOException {
    inbox = new Inbox();
    demo = Product.in(folder);
    demo.demo();
    // The demo has no receiver of its own, and the health dashboard shows deliveries.
    Files.writeString(
        demo.dataDirectory().resolve("demo-lake/bergwatch.yaml"),
        "\nreceivers: {hook: {type: webhook, url: '%s'}}\n".formatted(inbox.url()),
        StandardOpenOption.APPEND);
    prometheus = new Prometheus(folder, demo);
  }

  @Test
  void theRulesPassTheirUnitTests() {
    assertThat(
            Program.run(
                "sh",
                "-c",
                "\"$0\" test rules deploy/prometheus/*.test.yaml",
                Prometheus.tool("promtool")))
        .contains("tables.test.yaml", "monitor.test.yaml");
  }

  @Test
  void ourSeriesPassPromtoolsLint() throws IOException {
    demo.eventually(() -> assertThat(demo.samples("bergwatch_schema_changes_total")).isNotEmpty());
    List<String> ours =
        demo.get("/metrics").body().lines().filter(line -> line.contains("bergwatch_")).toList();

    Program.start(
            new ProcessBuilder(Prometheus.tool("promtool").toString(), "check", "metrics")
                .redirectInput(Files.write(folder.resolve("scrape.txt"), ours).toFile()))
        .succeeds();
  }

  @Test
  void eachSignalReachesAlertmanagerAndNothingElseDoes() {
    demo.eventually(
        () ->
            assertThat(prometheus.alerts())
                .extracting(
                    labels ->
                        Stream.of("alertname", "table", "team", "severity")
                            .map(name -> labels.path(name).asText())
                            .collect(joining(" ")))
                .contains(
                    "BergwatchTableStale clicks web warning",
                    "BergwatchSchemaDrift customers  warning",
                    "BergwatchUniformLag payments finance critical")
                .hasSameSizeAs(demo.samples("bergwatch_incident_open")));
  }

  @ParameterizedTest
  @MethodSource("io.bergwatch.deploy.Dashboard#all")
  void everyQueryReturnsData(Dashboard dashboard) {
    demo.eventually(
        () -> {
          Set<String> empty = new HashSet<>(dashboard.queries());
          for (Map<String, String> choice : choices(dashboard)) {
            for (String query : List.copyOf(empty)) {
              if (!prometheus.query(fillIn(query, choice)).isEmpty()) {
                empty.remove(query);
              }
            }
          }
          assertThat(empty).as("queries with no data for any choice of variables").isEmpty();
        });
  }

  @Test
  void theComposeFileIsValidAndItsFilesExist() throws IOException {
    JsonNode resolved =
        Json.MAPPER.readTree(
            Program.run(
                Chart.tool("docker-compose"),
                "--file=deploy/compose/compose.yaml",
                "config",
                "--format=json"));

    assertThat(resolved.findParents("source"))
        .filteredOn(mount -> mount.path("type").asText().equals("bind"))
        .isNotEmpty()
        .allSatisfy(mount -> assertThat(Path.of(mount.path("source").asText())).exists());
    assertThat(resolved.findParents("published"))
        .isNotEmpty()
        .allMatch(port -> port.path("host_ip").asText().equals("127.0.0.1"));
  }

  /** What a user can pick: All where that is on offer, and otherwise each value in turn. */
  private static List<Map<String, String>> choices(Dashboard dashboard) throws IOException {
    List<Map<String, String>> choices = List.of(Map.of("__rate_interval", "1m"));
    for (var variable : dashboard.variables().entrySet()) {
      Matcher query = LABEL_VALUES.matcher(variable.getValue().path("query").asText());
      if (!query.matches()) {
        continue;
      }
      List<Map<String, String>> longer = new ArrayList<>();
      for (Map<String, String> choice : choices) {
        Set<String> values =
            Set.copyOf(
                prometheus.query(fillIn(query.group(1), choice)).findValuesAsText(query.group(2)));
        assertThat(values).as(query.group()).isNotEmpty();
        JsonNode all = variable.getValue().path("allValue");
        for (String value : all.isTextual() ? Set.of(all.asText()) : values) {
          Map<String, String> next = new HashMap<>(choice);
          next.put(variable.getKey(), value);
          longer.add(next);
        }
      }
      choices = longer;
    }
    return choices;
  }

  private static String fillIn(String query, Map<String, String> choice) {
    return Pattern.compile("\\$(\\w+)")
        .matcher(query)
        .replaceAll(found -> requireNonNull(choice.get(found.group(1)), found.group()));
  }
}
