package io.bergwatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.pipeline.notify.Inbox;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Follows each guide with the packaged product. A YAML block is saved under the name in its first
 * line, and each line of a shell block is run. {@code -Dguides.launcher=FILE} uses another
 * installation, such as an unpacked archive.
 */
class GuidesIT {
  private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w+)\n(.*?)```");
  private static final Path LAUNCHER =
      Path.of(System.getProperty("guides.launcher", "bin/bergwatch")).toAbsolutePath();

  @TempDir Path folder;
  @AutoClose private final Inbox slack = new Inbox();
  @AutoClose private Product product;
  private LocalTable orders;

  static Stream<Arguments> guides() {
    return Stream.of(
        Arguments.of("first-ten-minutes", List.of("2 tables", "No incidents.")),
        Arguments.of(
            "onboarding-a-team", List.of("team sales (teams/sales.yaml:5)", "1 table: 1 fresh")),
        Arguments.of(
            "planned-migration",
            List.of("`customer` was dropped", "1 table downstream: lake.mart.daily")),
        Arguments.of("airflow", List.of("lake.sales.orders is ready.", "\"ready\":true")),
        Arguments.of("dbt", List.of("warning 12h, critical 1d", "dbt source", "1 edge")),
        Arguments.of(
            "pull-request-gate",
            List.of(
                "::error file=contracts/lake.sales.orders.yaml,title=lake.sales.orders::breaking: `amount` changed")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("guides")
  void worksAsWritten(String guide, List<String> printed) throws Exception {
    orders = LocalTable.create(folder.resolve("warehouse/sales/orders")).append(10);
    LocalTable.create(folder.resolve("warehouse/mart/daily")).append(1);
    save(
        "target/manifest.json",
        """
        {"sources": {"s": {"schema": "sales", "name": "orders", "loaded_at_field": null,
           "freshness": {"warn_after": {"count": 12, "period": "hour"}, "error_after": {"count": 24, "period": "hour"}, "filter": null}}},
         "nodes": {"m": {"resource_type": "model", "schema": "mart", "name": "daily", "depends_on": {"nodes": ["s"]}}}}
        """);
    product = Product.in(folder).from(LAUNCHER).with("SLACK_URL", slack.url());
    StringBuilder output = new StringBuilder();

    for (MatchResult block :
        BLOCK.matcher(Files.readString(Path.of("docs/guides", guide + ".md"))).results().toList()) {
      String text = block.group(2);
      switch (block.group(1)) {
        case "yaml" -> save(text.lines().findFirst().orElseThrow().substring("# ".length()), text);
        case "sh" -> text.lines().map(this::run).forEach(output::append);
        case "python" ->
            output.append(
                run(
                    text.replaceFirst("(?s).*bash_command=\"(.*?)\",.*", "$1")
                        .replace("{{ data_interval_end }}", "2026-03-02 00:00:00+00:00")));
        case "sql" -> alter(text);
        default -> assertThat(Json.MAPPER.readTree(text).isObject()).isTrue();
      }
    }

    assertThat(output).contains(printed);
  }

  private void alter(String sql) {
    if (sql.contains("DROP COLUMN customer")) {
      orders.updateSchema(schema -> schema.deleteColumn("customer"));
      product.post("/api/v1/tables/lake.sales.orders/refresh", "{}");
      product.eventually(
          () ->
              assertThat(product.json("/api/v1/tables/lake.sales.orders").get("changes"))
                  .isNotEmpty());
      assertThat(product.json("/api/v1/tables/lake.sales.orders").get("findings")).isEmpty();
    } else {
      MatchResult property =
          Pattern.compile("'(.*)' = '(.*)'").matcher(sql).results().findFirst().orElseThrow();
      orders.setProperties(Map.of(property.group(1), property.group(2)));
      assertThat(run("bergwatch explain lake.sales.orders"))
          .containsPattern("freshness.max-age +2h +table property");
    }
  }

  private String run(String line) {
    if (line.equals("bergwatch serve")) {
      product
          .serve()
          .eventually(() -> assertThat(product.json("/api/v1/tables").get("tables")).hasSize(2));
      return "";
    }
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-o", "pipefail", "-c", line)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    shell
        .environment()
        .putAll(
            Map.of(
                "PATH",
                LAUNCHER.getParent() + ":" + System.getenv("PATH"),
                "SLACK_URL",
                slack.url(),
                "BERGWATCH_URL",
                product.address(),
                "no_proxy",
                "127.0.0.1"));
    Process process = Uncheck.get(shell::start);
    String printed = new String(Uncheck.get(process.getInputStream()::readAllBytes), UTF_8);
    assertThat(process.onExit().join().exitValue())
        .as("%s%n%s", line, printed)
        .isEqualTo(line.endsWith("# exits 1") ? 1 : 0);
    return printed;
  }

  private void save(String name, String text) throws IOException {
    FileUtils.write(folder.resolve(name).toFile(), text, UTF_8);
  }
}
