package io.bergwatch.config;

import io.bergwatch.model.table.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The sample configuration that users start from. */
final class Sample {
  static final Map<String, String> ENVIRONMENT =
      Map.of(
          "BERGWATCH_TOKEN", "sample-api-token",
          "LAKE_TOKEN", "sample-lake-token",
          "SLACK_URL", "http://127.0.0.1:9/sample-slack",
          "PAGERDUTY_KEY", "sample-routing-key");

  private Sample() {}

  static String text() {
    try {
      return Files.readString(Path.of("examples/bergwatch.yaml"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Everything that a file decides, in a form that can be compared. */
  static List<Object> meaning(byte[] content) {
    Configuration read = TestConfiguration.of(content, Flags.NONE, ENVIRONMENT);
    return List.of(
        read.catalogs(),
        read.receivers().stream()
            .map(receiver -> List.of(receiver.name(), receiver.type(), receiver.values().keySet()))
            .toList(),
        read.api(),
        read.externalUrl(),
        Stream.of(
                "lake.sales.orders",
                "lake.finance.ledger",
                "lake.events.web.clicks",
                "lake.finance.ledger_backup")
            .map(table -> read.policyFor(TableName.parse(table)))
            .toList());
  }
}
