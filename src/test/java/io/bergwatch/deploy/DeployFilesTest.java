package io.bergwatch.deploy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.Golden;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the deployment files in step with the product, without any outside program. */
class DeployFilesTest {
  private static final Path RULES = Path.of("deploy/prometheus/rules.yaml");

  @Test
  void chartValuesArePinned() {
    Golden.assertMatches(
        "chart-values.txt",
        leaves("", Chart.read(Chart.FOLDER.resolve("values.yaml"))).collect(joining("\n")));
  }

  @Test
  void alertsAndDashboardsArePinned() throws IOException {
    Stream<String> dashboards =
        Dashboard.all().stream()
            .map(each -> each.json().path("uid").asText() + " " + each.variables().keySet());
    Golden.assertMatches(
        "alerts-and-dashboards.txt",
        Stream.concat(alerts().stream(), dashboards).collect(joining("\n")));
  }

  /** Helm cannot follow a reference to another file, so the chart holds a copy on one line. */
  @Test
  void theChartChecksConfigByTheSchemaOfTheConfigurationFile() throws IOException {
    ObjectNode schema =
        (ObjectNode) Json.MAPPER.readTree(Path.of("docs/bergwatch.schema.json").toFile());
    schema.remove("$schema");
    schema.findParents("description").stream()
        .filter(parent -> parent.get("description").isTextual())
        .forEach(parent -> ((ObjectNode) parent).remove("description"));
    String start = "    \"configuration\": ";
    String copy =
        start
            + schema
                .toString()
                .replace("#/definitions/", "#/definitions/configuration/definitions/");
    Path values = Chart.FOLDER.resolve("values.schema.json");
    List<String> lines = Files.readAllLines(values);
    List<String> wanted = lines.stream().map(line -> line.startsWith(start) ? copy : line).toList();

    if (Boolean.getBoolean("golden.update")) {
      Files.write(values, wanted);
    }
    assertThat(Files.readAllLines(values).contains(copy))
        .as("%s has the current schema; -Dgolden.update=true copies it", values)
        .isTrue();
  }

  @Test
  void everyAlertHasARunbookEntryAndAUnitTest() throws IOException {
    List<String> entries = found("(?m)^## (.*)", Files.readString(Path.of("docs/runbook.md")));
    String tests =
        Files.readString(RULES.resolveSibling("tables.test.yaml"))
            + Files.readString(RULES.resolveSibling("monitor.test.yaml"));

    assertThat(entries).isEqualTo(alerts());
    assertThat(Chart.read(RULES).findValuesAsText("runbook_url"))
        .isEqualTo(
            entries.stream()
                .map(entry -> "docs/runbook.md#" + entry.toLowerCase(Locale.ROOT))
                .toList());
    assertThat(found("alertname: (\\w+)", tests)).containsAll(alerts());
  }

  @Test
  void everySelectorInTheRulesCanBeNarrowedToOneRelease() {
    String expressions = String.join("\n", Chart.read(RULES).findValuesAsText("expr"));

    assertThat(found("(bergwatch[_:][\\w:]++)(?!\\{\\s*job=~\"\\.\\+\")", expressions)).isEmpty();
  }

  @Test
  void everyMetricThatIsExportedOrQueriedIsDocumented() throws IOException {
    String name = "(bergwatch_\\w+)";
    List<String> documented = found(name, Files.readString(Path.of("docs/metrics.md")));

    assertThat(documented).containsAll(found(name, Golden.read("metrics.txt")));
    assertThat(documented).containsAll(found(name, Files.readString(RULES)));
    for (Dashboard dashboard : Dashboard.all()) {
      assertThat(documented).containsAll(found(name, dashboard.json().toString()));
    }
  }

  @Test
  void theChartAndTheComposeFileNameThisVersion() throws IOException {
    String version =
        found("(?m)^  <version>(.*)</version>", Files.readString(Path.of("pom.xml"))).get(0);

    assertThat(Chart.read(Chart.FOLDER.resolve("Chart.yaml")).path("appVersion").asText())
        .isEqualTo(version);
    assertThat(
            Chart.read(Path.of("deploy/compose/compose.yaml"))
                .at("/services/bergwatch/image")
                .asText())
        .isEqualTo("bergwatch:" + version);
  }

  @Test
  void theImageRunsAsTheChartsUser() throws IOException {
    JsonNode user = Chart.read(Chart.FOLDER.resolve("values.yaml")).path("podSecurityContext");

    assertThat(found("(?m)^USER (.*)", Files.readString(Path.of("Dockerfile"))))
        .containsExactly(user.path("runAsUser") + ":" + user.path("runAsGroup"));
  }

  private static List<String> alerts() {
    return Chart.read(RULES).findValuesAsText("alert");
  }

  private static List<String> found(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .distinct()
        .toList();
  }

  private static Stream<String> leaves(String path, JsonNode node) {
    if (!node.isObject() || node.isEmpty()) {
      return Stream.of(path.substring(1) + ": " + node);
    }
    return node.propertyStream()
        .flatMap(entry -> leaves(path + "." + entry.getKey(), entry.getValue()));
  }
}
