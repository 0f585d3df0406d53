package io.bergwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Golden;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainCommandTest {
  @TempDir Path folder;

  private Run explain(String... arguments) throws IOException {
    String sample =
        Files.readString(Path.of("examples/bergwatch.yaml"))
            .replace("${env:SLACK_URL}", "http://127.0.0.1:9/never")
            .replaceAll("\\$\\{env:\\w+}", "a-secret-of-the-sample");
    Path file = Files.writeString(folder.resolve("bergwatch.yaml"), sample);
    Run run =
        Run.of(
            Stream.concat(Stream.of("explain", "--config", file), Stream.of(arguments)).toArray());
    return new Run(run.exitStatus(), run.out().replace(folder + "/", ""), run.err());
  }

  @Test
  void showsWhichRuleSetEachValue() throws IOException {
    Run run = explain("lake.finance.ledger");

    assertThat(run.exitStatus()).isZero();
    assertThat(run.err()).isEmpty();
    assertThat(run.out().replaceAll(" {2,}", " | ").lines())
        .contains(
            "lake.finance.ledger matches:",
            "team | finance | rule 2 (bergwatch.yaml:40)",
            "freshness.due | 0 7 * * MON-FRI | rule 2 (bergwatch.yaml:40)",
            "uniform.max-lag | 15m | rule 1 (bergwatch.yaml:31)",
            "poll-interval | 30s | top of the file",
            "branch | main | default")
        .noneMatch(line -> line.contains("max-age") || line.contains("secret"));
  }

  @Test
  void asJson() throws IOException {
    Golden.assertMatches(
        "explain.json",
        Json.MAPPER.readTree(explain("lake.events.clicks", "--json").out()).toPrettyString());
  }

  @Test
  void saysWhenTheTableIsNotWatched() throws IOException {
    assertThat(explain("lak.sales.orders").err())
        .contains("no catalog 'lak': did you mean 'lake'?");
    assertThat(explain("lake.scratch.t").err()).contains("leaves it out");
  }

  @Test
  void refusesHalfANameAndAMissingFile() throws IOException {
    assertThat(explain("orders"))
        .isEqualTo(
            new Run(
                2,
                "",
                "bergwatch: 'orders' is not a table name: write it as catalog.namespace.table\n"));
    assertThat(Run.of("explain", "a.b").err()).contains("bergwatch.yaml does not exist");
  }
}
